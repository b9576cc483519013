#include "io/read/formats/arrow/columns.h"

#include "io/bytes/encoding.h"
#include "io/read/values/strings.h"

#include <math.h>
#include <string.h>

/* Logs put numbers in quotes. A code such as "007" or "1e5", or a long one, is text. */
static bool is_quoted_number(const char *text) {
    number value;
    bool has_leading_zero = text[0] == '0' && text[1] >= '0' && text[1] <= '9';
    return number_parse(text, strlen(text), &value) && !has_leading_zero &&
           (value.kind == NUMBER_REAL ? strpbrk(text, ".n") != NULL : fabs(value.real) < 1e15);
}

bool arrow_add_column(reader *file, const arrow_field *field, failure *error) {
    static const column_content contents[] = {
        [ARROW_NUMBERS] = COLUMN_NUMBERS, [ARROW_STRINGS] = COLUMN_TEXT,
        [ARROW_TIMES] = COLUMN_TIMES,     [ARROW_DURATIONS] = COLUMN_DURATIONS,
        [ARROW_NULLS] = COLUMN_EMPTY,     [ARROW_OTHER] = COLUMN_OTHER};
    string_survey seen = {0};
    const char *example = NULL;
    size_t numbers = 0, dashes = 0;
    for (size_t i = 0; field->kind == ARROW_STRINGS && i < field->example_count; i++) {
        const char *text = field->examples[i];
        if (!string_is_absent(&file->options->absent_marks, text, strlen(text))) {
            string_survey_add(&seen, text, strlen(text));
            example = example ? example : text;
            numbers += is_quoted_number(text);
            dashes += strcmp(text, "-") == 0; /* a web server's mark for no value */
        }
    }
    column_content surveyed = numbers > 0 && numbers + dashes == seen.count
                                  ? COLUMN_NUMBERS
                                  : string_survey_content(&seen);
    char *name = encoding_copy_as_utf8(field->name, strlen(field->name));
    bool ok = (name || fail_memory(error)) &&
              reader_add_column(
                  file, name,
                  example && surveyed != COLUMN_FLAGS ? surveyed : contents[field->kind], error) &&
              reader_describe_column(file, NULL, example, error);
    free(name);
    if (!ok)
        return false;
    file_column *added = &file->columns[file->column_count - 1];
    added->has_nanoseconds = seen.has_nanoseconds || field->unit == 1;
    added->is_filler = strcmp(field->name, "__index_level_0__") == 0; /* pandas' row labels */
    return true;
}

typedef struct string_meaning {
    string_value value;
    bool is_known;
} string_meaning;

static typed_name string_at(const arrow_column *given, int32_t code) {
    const int64_t *offsets = &given->offsets[code];
    return (typed_name){given->bytes + offsets[0], (size_t)(offsets[1] - offsets[0])};
}

/* Each string is read once, and only if a row has it. */
static bool convert_strings(const reader *file, const column_reading *as, const arrow_column *given,
                            uint64_t rows, arrow_conversion *room, block_column *column,
                            failure *error) {
    uint8_t *absent = converted_absent(&room->memory, column, rows, error);
    if (!absent || !buffer_reserve(&room->memory.samples, rows, sizeof(int64_t), error) ||
        !buffer_reserve(&room->meanings, given->string_count, sizeof(string_meaning), error))
        return false;
    string_meaning *meanings =
        memset(room->meanings.data, 0, given->string_count * sizeof *meanings);
    const int32_t *codes = given->samples.data;
    int64_t *values = room->memory.samples.data;
    column->samples = (clhist_column){values, CLHIST_I64, 0};
    for (uint64_t row = 0; row < rows; row++) {
        values[row] = -1;
        if (absent[row])
            continue;
        string_meaning *own = &meanings[codes[row]];
        typed_name text = string_at(given, codes[row]);
        if (!own->is_known &&
            !string_read_row(as, &file->options->absent_marks, text, row, &own->value, error))
            return false;
        own->is_known = !own->value.is_stray; /* each of those is listed */
        values[row] = own->value.number;
        absent[row] = own->value.is_absent;
    }
    return true;
}

/* They stay whole if all of the batch's are. */
static bool convert_quoted_numbers(const reader *file, const column_reading *as,
                                   const arrow_column *given, uint64_t rows, arrow_conversion *room,
                                   block_column *column, failure *error) {
    uint8_t *absent = converted_absent(&room->memory, column, rows, error);
    if (!absent || !buffer_reserve(&room->memory.samples, rows, sizeof(clhist_value), error) ||
        !buffer_reserve(&room->meanings, rows, sizeof(number), error))
        return false;
    const int32_t *codes = given->samples.data;
    number *numbers = memset(room->meanings.data, 0, rows * sizeof *numbers);
    bool are_whole = true;
    for (uint64_t row = 0; row < rows; row++) {
        bool is_absent = absent[row];
        if (!is_absent &&
            !string_read_number(as, &file->options->absent_marks, string_at(given, codes[row]), row,
                                &numbers[row], &is_absent, error))
            return false;
        absent[row] = is_absent;
        are_whole &= is_absent || numbers[row].kind == NUMBER_SIGNED;
    }
    clhist_value *values = room->memory.samples.data;
    for (uint64_t row = 0; row < rows; row++)
        values[row] = are_whole ? (clhist_value){.u64 = numbers[row].whole}
                                : (clhist_value){.f64 = numbers[row].real};
    column->samples = (clhist_column){values, are_whole ? CLHIST_I64 : CLHIST_F64, 0};
    return true;
}

/* JSON does not say whether a number that has become real was whole. */
static bool may_have_lost_digits(const reader *file, const block_column *given, uint64_t rows) {
    const double *values = given->samples.data;
    if (!arrow_is_json(file) || given->samples.type != CLHIST_F64)
        return false;
    for (uint64_t row = 0; row < rows; row++)
        if (!(given->absent && given->absent[row]) && fabs(values[row]) >= 0x1p53 &&
            fabs(values[row]) < 1e40)
            return true;
    return false;
}

bool arrow_convert(const reader *file, const arrow_field *field, const requested_column *wanted,
                   const arrow_column *given, uint64_t rows, arrow_conversion *room,
                   block_column *column, failure *error) {
    const column_reading *as = &wanted->as;
    *column = (block_column){given->samples, given->absent};
    bool ok = true;
    if (as->content == COLUMN_NUMBERS)
        ok =
            (!given->bytes || convert_quoted_numbers(file, as, given, rows, room, column, error)) &&
            (!as->keeps_digits ||
             !(given->has_lost_digits || may_have_lost_digits(file, column, rows)) ||
             fail_input(error, "no 64-bit type holds all its numbers, so different ones could "
                               "count as one; save them as strings"));
    else if (given->bytes)
        ok = convert_strings(file, as, given, rows, room, column, error);
    else if (field->unit)
        ok = converted_ticks(&room->memory, column, rows, &(time_scale){field->unit}, as->tick,
                             error);
    return ok || reader_fail_in_column(file, wanted->position, error);
}

void arrow_conversion_free(arrow_conversion *room) {
    converted_free(&room->memory);
    free(room->meanings.data);
}
