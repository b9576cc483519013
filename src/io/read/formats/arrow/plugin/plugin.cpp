/* The table of functions that the reader finds. No exception passes through it. */
#include "io/read/formats/arrow/plugin/source.hpp"

#include <cstdio>
#include <deque>

struct arrow_source {
    std::unique_ptr<plugin::Source> source;
    std::deque<std::string> names;
    std::deque<std::vector<const char *>> examples;
    std::vector<arrow_field> fields;
};

struct arrow_scan {
    std::unique_ptr<plugin::Scan> scan;
    std::vector<plugin::Column> converters;
    std::vector<arrow_column> columns;
};

namespace {

template <typename Work> bool attempt(char *message, Work work) {
    try {
        arrow::Status status = work();
        if (!status.ok())
            std::snprintf(message, ARROW_MESSAGE_SIZE, "%s", status.message().c_str());
        return status.ok();
    } catch (const std::exception &problem) {
        std::snprintf(message, ARROW_MESSAGE_SIZE, "%s", problem.what());
        return false;
    }
}

void describe(arrow_source *self, const plugin::Leaf &leaf) {
    std::string &name = self->names.emplace_back(leaf.path[0]);
    for (size_t i = 1; i < leaf.path.size(); i++)
        name += '.' + leaf.path[i];
    std::vector<const char *> &examples = self->examples.emplace_back();
    for (const std::string &example : leaf.examples)
        examples.push_back(example.c_str());
    arrow_field field = {name.c_str(), self->names.emplace_back(leaf.type->name()).c_str()};
    field.kind = plugin::kind_of(*leaf.type, &field.unit);
    field.examples = examples.data();
    field.example_count = examples.size();
    self->fields.push_back(field);
}

template <typename Open> arrow_source *open_with(char *message, Open open) {
    std::unique_ptr<arrow_source> self;
    bool ok = attempt(message, [&] {
        self = std::make_unique<arrow_source>();
        ARROW_ASSIGN_OR_RAISE(self->source, open());
        for (const plugin::Leaf &leaf : self->source->leaves)
            describe(self.get(), leaf);
        return arrow::Status::OK();
    });
    return ok ? self.release() : nullptr;
}

arrow_source *open_file(arrow_container container, int descriptor, char *message) {
    return open_with(message, [&] { return plugin::open_file(container, descriptor); });
}

arrow_source *open_lines(const char *first_lines, size_t size, char *message) {
    return open_with(message, [&] { return plugin::open_lines({first_lines, size}); });
}

arrow_outline outline(const arrow_source *self) {
    return {self->fields.data(), self->fields.size(), self->source->groups, self->source->rows};
}

void close_source(arrow_source *self) {
    delete self;
}

arrow_scan *start(arrow_source *source, const arrow_choice *choice, char *message) {
    std::unique_ptr<arrow_scan> self;
    bool ok = attempt(message, [&] {
        self = std::make_unique<arrow_scan>();
        self->converters.resize(choice->field_count);
        self->columns.resize(choice->field_count);
        return source->source->start(*choice).Value(&self->scan);
    });
    return ok ? self.release() : nullptr;
}

bool next(arrow_scan *self, const char *lines, size_t size, arrow_batch *batch, char *message) {
    *batch = {0, self->columns.data()};
    return attempt(message, [&] {
        ARROW_ASSIGN_OR_RAISE(arrow::ArrayVector arrays, self->scan->next({lines, size}));
        batch->rows = arrays.empty() ? 0 : arrays[0]->length();
        for (size_t i = 0; batch->rows > 0 && i < arrays.size(); i++) {
            ARROW_ASSIGN_OR_RAISE(self->columns[i], self->converters[i].convert(arrays[i]));
        }
        return arrow::Status::OK();
    });
}

void end_scan(arrow_scan *self) {
    delete self;
}

} // namespace

extern "C" __attribute__((visibility("default"))) const arrow_plugin ARROW_PLUGIN = {
    open_file, open_lines, outline, close_source, start, next, end_scan};
