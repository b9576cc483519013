/* The parts of the plug-in: sources of rows, and the columns that are made of their arrays. */
#ifndef IO_READ_FORMATS_ARROW_PLUGIN_SOURCE_HPP
#define IO_READ_FORMATS_ARROW_PLUGIN_SOURCE_HPP

#include "io/read/formats/arrow/plugin.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/result.h>

#include <string_view>

namespace plugin {

/* A field that is no struct. */
struct Leaf {
    std::vector<std::string> path; /* of names, from the top */
    std::vector<int> indices;      /* the same by number */
    std::shared_ptr<arrow::DataType> type;
    std::vector<std::string> examples;
};

arrow::Result<std::vector<Leaf>> list_leaves(const arrow::FieldVector &fields);
arrow_kind kind_of(const arrow::DataType &type, int64_t *unit);

/* It is null wherever a struct above it is. */
arrow::Result<std::shared_ptr<arrow::Array>> find_leaf(const arrow::RecordBatch &batch,
                                                       const std::vector<int> &indices);

/* An array in the form that the reader takes. */
class Column {
  public:
    arrow::Result<arrow_column> convert(std::shared_ptr<arrow::Array> array);

  private:
    arrow::Result<arrow_column> convert_strings(const std::shared_ptr<arrow::Array> &array);
    arrow::Result<arrow_column> convert_decimals(const arrow::Array &array);
    const uint8_t *list_nulls(const arrow::Array &array);

    std::shared_ptr<arrow::Array> values_, strings_;
    std::vector<uint8_t> absent_;
    std::vector<int64_t> wholes_;
    std::vector<double> reals_;
};

class Scan {
  public:
    virtual ~Scan() = default;

    /* An array for each chosen leaf, with at least one row; or none at the end. */
    virtual arrow::Result<arrow::ArrayVector> next(std::string_view lines) = 0;
};

class Source {
  public:
    virtual ~Source() = default;
    virtual arrow::Result<std::unique_ptr<Scan>> start(const arrow_choice &choice) = 0;

    std::vector<Leaf> leaves;
    uint64_t groups = 1, rows = 0;
};

arrow::Result<std::unique_ptr<Source>> open_file(arrow_container container, int descriptor);
arrow::Result<std::unique_ptr<Source>> open_lines(std::string_view first_lines);

} // namespace plugin

#endif
