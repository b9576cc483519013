/* JSON Lines. The first lines give the fields and their types. After that only the chosen fields
 * are converted. Any may change its type from line to line, as they do in logs. */
#include "io/read/formats/arrow/plugin/source.hpp"

#include <arrow/array/builder_binary.h>
#include <arrow/buffer.h>
#include <arrow/compute/cast.h>
#include <arrow/json/options.h>
#include <arrow/json/parser.h>
#include <arrow/json/reader.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace plugin {

namespace {

using Batch = std::shared_ptr<arrow::RecordBatch>;
using DataType = std::shared_ptr<arrow::DataType>;

constexpr int64_t EXAMPLES = 300;
constexpr size_t LINES_TRIED = 300;

/* Python writes NaN and Infinity, which JSON lacks. If the lines may have those, this gives a copy,
 * made in `room`, that has null and "inf" in their place. */
std::string_view mend_constants(std::string_view lines, std::string *room) {
    static constexpr std::pair<std::string_view, std::string_view> constants[] = {
        {"NaN", "null"}, {"Infinity", "\"inf\""}, {"-Infinity", "\"-inf\""}};
    if (!memmem(lines.data(), lines.size(), "NaN", 3) &&
        !memmem(lines.data(), lines.size(), "Infinity", 8))
        return lines;
    room->clear();
    for (bool is_quoted = false; !lines.empty();) {
        std::string_view taken = lines.substr(0, lines[0] == '\\' ? 2 : 1), given = taken;
        is_quoted = lines[0] != '\n' && is_quoted != (lines[0] == '"');
        for (const auto &[written, meant] : constants)
            if (!is_quoted && lines.starts_with(written)) {
                taken = written;
                given = meant;
            }
        room->append(given);
        lines.remove_prefix(taken.size());
    }
    return *room;
}

/* With no schema, every field is read. */
arrow::json::ParseOptions options_for(std::shared_ptr<arrow::Schema> schema) {
    auto options = arrow::json::ParseOptions::Defaults();
    if (schema)
        options.unexpected_field_behavior = arrow::json::UnexpectedFieldBehavior::Ignore;
    options.explicit_schema = std::move(schema);
    return options;
}

arrow::Result<Batch> parse(std::string_view lines, std::shared_ptr<arrow::Schema> schema) {
    return arrow::json::ParseOne(options_for(std::move(schema)),
                                 std::make_shared<arrow::Buffer>(lines));
}

arrow::FieldRef reference_to(const Leaf &leaf) {
    return arrow::FieldRef(std::vector<arrow::FieldRef>(leaf.path.begin(), leaf.path.end()));
}

/* Makes the fields, and the structs above them, for leaves that share their first `depth` names. */
arrow::FieldVector build_fields(const std::vector<const Leaf *> &leaves, size_t depth) {
    std::map<std::string, std::vector<const Leaf *>> below;
    for (const Leaf *leaf : leaves)
        below[leaf->path[depth]].push_back(leaf);
    arrow::FieldVector fields;
    for (const auto &[name, group] : below) {
        /* A field may be a value in one line and an object in another. */
        auto own = std::ranges::find(group, depth + 1, [](auto leaf) { return leaf->path.size(); });
        fields.push_back(arrow::field(name, own != group.end()
                                                ? (*own)->type
                                                : arrow::struct_(build_fields(group, depth + 1))));
    }
    return fields;
}

arrow::Result<arrow::ArrayVector> parse_leaves(std::string_view lines,
                                               const std::vector<const Leaf *> &leaves) {
    ARROW_ASSIGN_OR_RAISE(Batch batch, parse(lines, arrow::schema(build_fields(leaves, 0))));
    arrow::ArrayVector arrays;
    for (const Leaf *leaf : leaves) {
        ARROW_ASSIGN_OR_RAISE(arrays.emplace_back(), reference_to(*leaf).GetOneFlattened(*batch));
    }
    return arrays;
}

/* Spells out the values of a field whose type changes. Where flags or objects are among its numbers
 * and strings, the lines are halved until each part has one kind. */
class Speller {
  public:
    Speller(Leaf leaf, bool takes_nested) : leaf_(std::move(leaf)), takes_nested_(takes_nested) {
    }

    arrow::Result<std::shared_ptr<arrow::Array>> spell(std::string_view lines) {
        ARROW_RETURN_NOT_OK(parse(lines, arrow::schema({}))); /* they are JSON */
        ARROW_RETURN_NOT_OK(add(lines));
        return strings_.Finish();
    }

  private:
    arrow::Status add(std::string_view lines) {
        for (const DataType &type : {arrow::decimal128(1, 0), arrow::boolean()})
            if (auto parsed = parse_as_written(lines, leaf_.path, type); parsed.ok())
                return append(**parsed);
        if (leaf_.path.size() > 1)
            if (auto above = parse_as_written(lines, path_above(), arrow::decimal128(1, 0));
                above.ok())
                return strings_.AppendNulls((*above)->length());
        size_t middle = lines.find('\n', lines.size() / 2);
        if (middle >= lines.size() - 1)
            middle = lines.rfind('\n', lines.size() / 2);
        if (middle >= lines.size() - 1)
            return add_nested(lines);
        ARROW_RETURN_NOT_OK(add(lines.substr(0, middle + 1)));
        return add(lines.substr(middle + 1));
    }

    std::vector<std::string> path_above() const {
        return {leaf_.path.begin(), leaf_.path.end() - 1};
    }

    /* For a decimal, the parser takes both numbers and strings. */
    static arrow::Result<std::shared_ptr<arrow::Array>>
    parse_as_written(std::string_view lines, std::vector<std::string> path, DataType type) {
        Leaf leaf{std::move(path), {}, std::move(type)};
        std::unique_ptr<arrow::json::BlockParser> parser;
        std::shared_ptr<arrow::Array> rows;
        ARROW_RETURN_NOT_OK(arrow::json::BlockParser::Make(
            options_for(arrow::schema(build_fields({&leaf}, 0))), &parser));
        ARROW_RETURN_NOT_OK(parser->Parse(std::make_shared<arrow::Buffer>(lines)));
        ARROW_RETURN_NOT_OK(parser->Finish(&rows));
        return reference_to(leaf).GetOneFlattened(*rows);
    }

    arrow::Status append(const arrow::Array &values) {
        ARROW_ASSIGN_OR_RAISE(auto strings, arrow::compute::Cast(values, arrow::utf8()));
        return strings_.AppendArraySlice(*strings->data(), 0, strings->length());
    }

    /* The field is absent if what should hold it is no object. */
    arrow::Status add_nested(std::string_view line) {
        Leaf above{path_above(), {}, arrow::struct_({})};
        if (!above.path.empty() && !parse_leaves(line, {&above}).ok())
            return strings_.AppendNull();
        return takes_nested_ ? strings_.Append("{...}")
                             : arrow::Status::Invalid("'", leaf_.path.back(),
                                                      "' has no single number, text or flag");
    }

    Leaf leaf_;
    bool takes_nested_;
    arrow::StringBuilder strings_;
};

class LinesScan : public Scan {
  public:
    LinesScan(const Source &source, const arrow_choice &choice)
        : takes_nested_(choice.takes_nested) {
        for (size_t i = 0; i < choice.field_count; i++) {
            Leaf &leaf = leaves_.emplace_back(source.leaves[choice.fields[i]]);
            if (leaf.type->id() == arrow::Type::NA)
                leaf.type = choice.wants_strings[i] ? arrow::utf8() : arrow::int64();
            else if (choice.wants_digits[i] && leaf.type->id() == arrow::Type::DOUBLE)
                leaf.type = arrow::int64();
        }
    }

    arrow::Result<arrow::ArrayVector> next(std::string_view lines) override {
        lines = mend_constants(lines, &mended_);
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
    arrow::Result<std::shared_ptr<arrow::Array>> parse_widening(std::string_view lines,
                                                                Leaf *leaf) const {
        Leaf tried = *leaf;
        std::vector<DataType> types = {leaf->type};
        if (arrow::is_integer(leaf->type->id()))
            types = {arrow::int64(), arrow::uint64(), arrow::float64()};
        for (const DataType &type : types) {
            tried.type = type;
            if (auto parsed = parse_leaves(lines, {&tried}); parsed.ok()) {
                leaf->type = type;
                return parsed->front();
            }
        }
        return Speller(*leaf, takes_nested_).spell(lines);
    }

    bool takes_nested_;
    std::string mended_;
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
    /* So that a field of numbers whose first value is "-" is not taken for text. */
    static arrow::Status add_example(const arrow::RecordBatch &line, const Leaf &number,
                                     Leaf *known) {
        ARROW_ASSIGN_OR_RAISE(auto values, find_leaf(line, number.indices));
        ARROW_ASSIGN_OR_RAISE(auto value, values->GetScalar(0));
        known->examples.push_back(value->ToString());
        return arrow::Status::OK();
    }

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
            else if (leaves[place->second].type->id() == arrow::Type::STRING &&
                     arrow::is_numeric(leaf.type->id()))
                ARROW_RETURN_NOT_OK(add_example(batch, leaf, &leaves[place->second]));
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
    std::string mended;
    ARROW_RETURN_NOT_OK(source->open(mend_constants(first_lines, &mended)));
    return source;
}

} // namespace plugin
