#include "io/read/bounds.h"
#include "io/read/formats/arrow/plugin/source.hpp"

#include <arrow/compute/api_vector.h>
#include <arrow/compute/cast.h>
#include <arrow/util/decimal.h>

#include <charconv>
#include <cstring>

namespace plugin {

using arrow::Type;

namespace {

arrow::Status add_leaves(const arrow::FieldVector &fields, const Leaf &above,
                         std::vector<Leaf> *leaves) {
    if (above.path.size() > MAX_NESTING)
        return arrow::Status::Invalid("its fields are nested more than ", +MAX_NESTING, " deep");
    for (size_t i = 0; i < fields.size(); i++) {
        Leaf own = above;
        own.path.push_back(fields[i]->name());
        own.indices.push_back(static_cast<int>(i));
        own.type = fields[i]->type();
        if (own.type->id() == Type::STRUCT)
            ARROW_RETURN_NOT_OK(add_leaves(own.type->fields(), own, leaves));
        else
            leaves->push_back(std::move(own));
        if (leaves->size() > MAX_FILE_COLUMNS)
            return arrow::Status::Invalid("it has more than ", +MAX_FILE_COLUMNS, " columns");
    }
    return arrow::Status::OK();
}

template <typename T> const T &as(const arrow::DataType &type) {
    return static_cast<const T &>(type);
}

int64_t nanoseconds_in(arrow::TimeUnit::type unit) {
    static const int64_t lengths[] = {1000000000, 1000000, 1000, 1};
    return lengths[unit];
}

clhist_type sample_type(const arrow::DataType &type) {
    static const clhist_type signed_types[] = {CLHIST_I8, CLHIST_I16, CLHIST_I32, CLHIST_I64};
    static const clhist_type unsigned_types[] = {CLHIST_U8, CLHIST_U16, CLHIST_U32, CLHIST_U64};
    if (arrow::is_floating(type.id()))
        return type.id() == Type::FLOAT ? CLHIST_F32 : CLHIST_F64;
    int index = __builtin_ctz(static_cast<unsigned>(type.byte_width()));
    return arrow::is_unsigned_integer(type.id()) ? unsigned_types[index] : signed_types[index];
}

/* Whether a decimal's bytes, the lowest first, are those of an int64. */
bool read_small_decimal(const uint8_t *bytes, int size, int64_t *value) {
    *value = static_cast<int8_t>(bytes[size - 1]) < 0 ? -1 : 0;
    auto extension = static_cast<uint8_t>(*value);
    std::memcpy(value, bytes, std::min(size, 8));
    for (int i = 8; i < size; i++)
        if (bytes[i] != extension)
            return false;
    return (*value < 0) == (extension != 0);
}

/* Arrow's own conversion is not correctly rounded. */
double round_decimal(const uint8_t *bytes, int size, int scale) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int64_t small;
    bool is_small = read_small_decimal(bytes, size, &small);
    if (is_small && small > -(INT64_C(1) << 53) && small < INT64_C(1) << 53 && scale >= 0 &&
        scale < static_cast<int>(std::size(powers)))
        return static_cast<double>(small) / powers[scale];
    std::string text = is_small     ? std::to_string(small)
                       : size == 16 ? arrow::Decimal128(bytes).ToIntegerString()
                                    : arrow::Decimal256(bytes).ToIntegerString();
    text += 'e' + std::to_string(-static_cast<int64_t>(scale));
    double real = std::numeric_limits<double>::quiet_NaN();
    std::from_chars(text.data(), text.data() + text.size(), real);
    return real;
}

} // namespace

arrow::Result<std::vector<Leaf>> list_leaves(const arrow::FieldVector &fields) {
    std::vector<Leaf> leaves;
    ARROW_RETURN_NOT_OK(add_leaves(fields, Leaf{}, &leaves));
    return leaves;
}

arrow_kind kind_of(const arrow::DataType &type, int64_t *unit) {
    Type::type id = type.id();
    if (id == Type::DICTIONARY)
        return kind_of(*as<arrow::DictionaryType>(type).value_type(), unit);
    if (id == Type::BOOL || arrow::is_numeric(id) || arrow::is_decimal(id))
        return ARROW_NUMBERS;
    if (arrow::is_base_binary_like(id) || arrow::is_binary_view_like(id))
        return ARROW_STRINGS;
    if (id == Type::TIMESTAMP)
        *unit = nanoseconds_in(as<arrow::TimestampType>(type).unit());
    else if (id == Type::DATE32 || id == Type::DATE64)
        *unit = id == Type::DATE32 ? INT64_C(86400000000000) : 1000000;
    else if (id == Type::DURATION)
        *unit = nanoseconds_in(as<arrow::DurationType>(type).unit());
    else if (arrow::is_time(id))
        *unit = nanoseconds_in(as<arrow::TimeType>(type).unit());
    else
        return id == Type::NA ? ARROW_NULLS : ARROW_OTHER;
    return id == Type::DURATION || arrow::is_time(id) ? ARROW_DURATIONS : ARROW_TIMES;
}

arrow::Result<std::shared_ptr<arrow::Array>> find_leaf(const arrow::RecordBatch &batch,
                                                       const std::vector<int> &indices) {
    return arrow::FieldPath(indices).GetFlattened(batch);
}

const uint8_t *Column::list_nulls(const arrow::Array &array) {
    if (array.null_count() == 0)
        return nullptr;
    absent_.assign(array.length(), 1);
    const uint8_t *valid = array.null_bitmap_data();
    for (int64_t row = 0; valid && row < array.length(); row++)
        absent_[row] = !arrow::bit_util::GetBit(valid, array.offset() + row);
    return absent_.data();
}

arrow::Result<arrow_column> Column::convert_strings(const std::shared_ptr<arrow::Array> &array) {
    std::shared_ptr<arrow::Array> encoded = array;
    if (array->type_id() != Type::DICTIONARY) {
        ARROW_ASSIGN_OR_RAISE(arrow::Datum made, arrow::compute::DictionaryEncode(array));
        encoded = made.make_array();
    }
    const auto &dictionary = static_cast<const arrow::DictionaryArray &>(*encoded);
    ARROW_RETURN_NOT_OK(dictionary.ValidateFull());
    ARROW_ASSIGN_OR_RAISE(values_, arrow::compute::Cast(*dictionary.indices(), arrow::int32()));
    ARROW_ASSIGN_OR_RAISE(strings_,
                          arrow::compute::Cast(*dictionary.dictionary(), arrow::large_binary()));
    const auto &strings = static_cast<const arrow::LargeBinaryArray &>(*strings_);
    const char *bytes = reinterpret_cast<const char *>(strings.raw_data());
    return arrow_column{{values_->data()->GetValues<int32_t>(1), CLHIST_I32, 0},
                        list_nulls(*values_),
                        static_cast<uint64_t>(strings.length()),
                        strings.raw_value_offsets(),
                        bytes ? bytes : ""};
}

/* Whole ones keep their digits while they fit 64 bits. */
arrow::Result<arrow_column> Column::convert_decimals(const arrow::Array &array) {
    int size = array.type()->byte_width(), scale = as<arrow::DecimalType>(*array.type()).scale();
    const uint8_t *bytes = array.data()->GetValues<uint8_t>(1, array.offset() * size);
    const uint8_t *absent = list_nulls(array);
    bool are_whole = scale == 0;
    wholes_.assign(are_whole ? array.length() : 0, 0);
    for (int64_t row = 0; are_whole && row < array.length(); row++)
        are_whole =
            (absent && absent[row]) || read_small_decimal(bytes + row * size, size, &wholes_[row]);
    if (are_whole)
        return arrow_column{{wholes_.data(), CLHIST_I64, 0}, absent};
    reals_.resize(array.length());
    for (int64_t row = 0; row < array.length(); row++)
        reals_[row] = absent && absent[row] ? 0 : round_decimal(bytes + row * size, size, scale);
    arrow_column column{{reals_.data(), CLHIST_F64, 0}, absent};
    column.has_lost_digits = scale == 0;
    return column;
}

arrow::Result<arrow_column> Column::convert(std::shared_ptr<arrow::Array> array) {
    int64_t unit;
    if (kind_of(*array->type(), &unit) == ARROW_STRINGS)
        return convert_strings(array);
    if (array->type_id() == Type::DICTIONARY) {
        const auto &values = as<arrow::DictionaryType>(*array->type()).value_type();
        ARROW_ASSIGN_OR_RAISE(array, arrow::compute::Cast(*array, values));
    }
    Type::type id = array->type_id();
    if (arrow::is_decimal(id))
        return convert_decimals(*array);
    if (id == Type::BOOL || id == Type::HALF_FLOAT || id == Type::NA) {
        auto wider = id == Type::BOOL ? arrow::uint8()
                     : id == Type::NA ? arrow::int64()
                                      : arrow::float32();
        ARROW_ASSIGN_OR_RAISE(array, arrow::compute::Cast(*array, wider));
    }
    values_ = std::move(array);
    const arrow::DataType &type = *values_->type();
    return arrow_column{
        {values_->data()->GetValues<uint8_t>(1, values_->offset() * type.byte_width()),
         id == Type::BOOL ? CLHIST_BOOL : sample_type(type), 0},
        list_nulls(*values_)};
}

} // namespace plugin
