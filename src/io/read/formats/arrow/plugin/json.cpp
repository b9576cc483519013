/* JSON Lines. The first lines give the fields and their types. After that only the chosen fields
 * are converted, so the others may change their type from line to line, as they do in logs. */
#include "io/read/formats/arrow/plugin/source.hpp"

#include <arrow/buffer.h>
#include <arrow/json/options.h>
#include <arrow/json/reader.h>

#include <algorithm>
#include <map>

namespace plugin {

namespace {

using Batch = std::shared_ptr<arrow::RecordBatch>;
using DataType = std::shared_ptr<arrow::DataType>;

constexpr int64_t EXAMPLES = 300;
constexpr size_t LINES_TRIED = 300;

/* With no schema, every field is read. */
arrow::Result<Batch> parse(std::string_view lines, std::shared_ptr<arrow::Schema> schema) {
    auto options = arrow::json::ParseOptions::Defaults();
    if (schema)
        options.unexpected_field_behavior = arrow::json::UnexpectedFieldBehavior::Ignore;
    options.explicit_schema = std::move(schema);
    return arrow::json::ParseOne(options, std::make_shared<arrow::Buffer>(lines));
}

/* Makes the fields, and the structs above them, for leaves that share their first `depth` names. */
arrow::FieldVector build_fields(const std::vector<const Leaf *> &leaves, size_t depth) {
    std::map<std::string, std::vector<const Leaf *>> below;
    for (const Leaf *leaf : leaves)
        below[leaf->path[depth]].push_back(leaf);
    arrow::FieldVector fields;
    for (const auto &[name, group] : below)
        fields.push_back(arrow::field(name, group[0]->path.size() == depth + 1
                                                ? group[0]->type
                                                : arrow::struct_(build_fields(group, depth + 1))));
    return fields;
}

arrow::Result<arrow::ArrayVector> parse_leaves(std::string_view lines,
                                               const std::vector<const Leaf *> &leaves) {
    ARROW_ASSIGN_OR_RAISE(Batch batch, parse(lines, arrow::schema(build_fields(leaves, 0))));
    arrow::ArrayVector arrays;
    for (const Leaf *leaf : leaves) {
        arrow::FieldRef name(std::vector<arrow::FieldRef>(leaf->path.begin(), leaf->path.end()));
        ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), name.GetOneFlattened(*batch));
    }
    return arrays;
}

class LinesScan : public Scan {
  public:
    LinesScan(const Source &source, const arrow_choice &choice) {
        for (size_t i = 0; i < choice.field_count; i++) {
            Leaf &leaf = leaves_.emplace_back(source.leaves[choice.fields[i]]);
            if (leaf.type->id() == arrow::Type::NA)
                leaf.type = choice.wants_strings[i] ? arrow::utf8() : arrow::int64();
            else if (choice.wants_digits[i] && leaf.type->id() == arrow::Type::DOUBLE)
                leaf.type = arrow::int64();
        }
    }

    arrow::Result<arrow::ArrayVector> next(std::string_view lines) override {
        std::vector<const Leaf *> all;
        for (const Leaf &leaf : leaves_)
            all.push_back(&leaf);
        if (auto together = parse_leaves(lines, all); together.ok())
            return together;
        arrow::ArrayVector arrays;
        for (Leaf &leaf : leaves_) {
            ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), parse_widening(lines, &leaf));
        }
        return arrays;
    }

  private:
    /* A field of whole numbers may turn out to have larger ones, or fractions. */
    static arrow::Result<std::shared_ptr<arrow::Array>> parse_widening(std::string_view lines,
                                                                       Leaf *leaf) {
        std::vector<DataType> types = {leaf->type};
        if (arrow::is_integer(leaf->type->id()))
            types = {arrow::int64(), arrow::uint64(), arrow::float64()};
        arrow::Status failure;
        for (const DataType &type : types) {
            leaf->type = type;
            auto parsed = parse_leaves(lines, {leaf});
            if (parsed.ok())
                return parsed->front();
            failure = parsed.status();
        }
        return failure;
    }

    std::vector<Leaf> leaves_;
};

class LinesSource : public Source {
  public:
    arrow::Status open(std::string_view lines) {
        auto whole = parse(lines, nullptr);
        if (whole.ok())
            return add_leaves(**whole, lines);
        /* Some field changes its type, so each line is taken by itself, and the first type wins. */
        for (size_t i = 0; i < LINES_TRIED && !lines.empty(); i++) {
            std::string_view line = lines.substr(0, lines.find('\n'));
            lines.remove_prefix(std::min(line.size() + 1, lines.size()));
            if (auto one = parse(line, nullptr); one.ok())
                ARROW_RETURN_NOT_OK(add_leaves(**one, line));
        }
        return leaves.empty() ? whole.status() : arrow::Status::OK();
    }

    arrow::Result<std::unique_ptr<Scan>> start(const arrow_choice &choice) override {
        return std::make_unique<LinesScan>(*this, choice);
    }

  private:
    /* Arrow knows fewer forms of times than the reader, so they are left as strings. */
    arrow::Status add_leaves(const arrow::RecordBatch &batch, std::string_view lines) {
        ARROW_ASSIGN_OR_RAISE(auto found, list_leaves(batch.schema()->fields()));
        std::vector<const Leaf *> strings;
        for (Leaf &leaf : found) {
            if (leaf.type->id() == arrow::Type::TIMESTAMP)
                leaf.type = arrow::utf8();
            if (leaf.type->id() == arrow::Type::STRING)
                strings.push_back(&leaf);
            auto [place, is_new] = places_.try_emplace(leaf.path, leaves.size());
            if (is_new)
                leaves.push_back(leaf);
            else if (leaves[place->second].type->id() == arrow::Type::NA)
                leaves[place->second].type = leaf.type;
        }
        if (strings.empty())
            return arrow::Status::OK();
        ARROW_ASSIGN_OR_RAISE(auto arrays, parse_leaves(lines, strings));
        for (size_t i = 0; i < strings.size(); i++) {
            const auto &values = static_cast<const arrow::StringArray &>(*arrays[i]);
            std::vector<std::string> &examples = leaves[places_[strings[i]->path]].examples;
            for (int64_t row = 0; row < values.length() && examples.size() < EXAMPLES; row++)
                if (values.IsValid(row) && values.value_length(row) > 0)
                    examples.push_back(values.GetString(row));
        }
        return arrow::Status::OK();
    }

    std::map<std::vector<std::string>, size_t> places_;
};

} // namespace

arrow::Result<std::unique_ptr<Source>> open_lines(std::string_view first_lines) {
    auto source = std::make_unique<LinesSource>();
    ARROW_RETURN_NOT_OK(source->open(first_lines));
    return source;
}

} // namespace plugin
