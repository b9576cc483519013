#include "io/read/arrays/meaning.h"

#include "io/read/arrays/native.h"
#include "io/read/bounds.h"
#include "io/read/values/strings.h"

#include <string.h>
#include <utf8proc.h>

static bool holds_strings(const array_field *field) {
    return field->kind == 'S' || field->kind == 'U' || field->kind == 'O';
}

static bool holds_ticks(const array_field *field) {
    return field->time.unit || (field->time.months && field->kind == 'M');
}

column_content meaning_content(const array_meaning *meaning, const array_field *field) {
    if (holds_ticks(field))
        return field->kind == 'M' ? COLUMN_TIMES : COLUMN_DURATIONS;
    if (holds_strings(field))
        return meaning->content ? meaning->content : COLUMN_TEXT;
    return native_type(field) ? meaning->content : COLUMN_OTHER;
}

bool meaning_has_nanoseconds(const array_meaning *meaning, const array_field *field) {
    return meaning->has_nanoseconds ||
           time_scale_tick(holds_ticks(field) ? &field->time : &meaning->time) == 1;
}

enum {
    ENCODED_SIZE = MAX_LABEL_SIZE + 8 /* enough to show that a label is too long */
};

/* NumPy's 'U' is UTF-32. */
static size_t encode_string(const array_field *field, const char *stored, char *out) {
    size_t size = 0;
    for (uint64_t i = 0; i < field->size && size <= MAX_LABEL_SIZE; i += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, stored + i, sizeof bits);
        utf8proc_int32_t character = (int32_t)(field->swapped ? __builtin_bswap32(bits) : bits);
        if (character == 0)
            break;
        size += (size_t)utf8proc_encode_char(
            utf8proc_codepoint_valid(character) ? character : 0xFFFD, (uint8_t *)out + size);
    }
    return size;
}

static typed_name string_at(const array_field *field, const char *stored, char *encoded) {
    if (field->kind == 'U')
        return (typed_name){encoded, encode_string(field, stored, encoded)};
    if (field->kind == 'S')
        return (typed_name){stored, strnlen(stored, field->size)};
    const char *text;
    memcpy((void *)&text, stored, sizeof text);
    return text ? (typed_name){text, strlen(text)} : (typed_name){"", 0};
}

static bool decode_strings(const stored_column *stored, const column_reading *as,
                           const typed_names *marks, converted *memory, block_column *column,
                           failure *error) {
    uint8_t *absent = converted_absent(memory, column, stored->rows, error);
    if (!absent || !buffer_reserve(&memory->samples, stored->rows, sizeof(int64_t), error))
        return false;
    int64_t *values = memory->samples.data;
    column->samples = (clhist_column){values, CLHIST_I64, 0};
    char encoded[ENCODED_SIZE];
    for (uint64_t row = 0; row < stored->rows; row++) {
        const char *element = stored->elements + row * stored->stride;
        typed_name string = string_at(stored->field, element + stored->field->offset, encoded);
        string_value found;
        if (!string_read_row(as, marks, string, row, &found, error))
            return false;
        values[row] = found.number;
        absent[row] = found.is_absent;
    }
    return true;
}

bool meaning_decode(const stored_column *stored, const column_reading *as,
                    const typed_names *absent_marks, decoding *memory, block_column *column,
                    failure *error) {
    const array_meaning *meaning = stored->meaning;
    array_field field = *stored->field;
    uint64_t rows = stored->rows;
    column->absent = NULL;
    if (holds_strings(&field))
        return decode_strings(stored, as, absent_marks, &memory->values, column, error);
    if (holds_ticks(&field))
        field.type = CLHIST_I64;
    if (!native_column(&field, stored->elements, stored->stride, rows, &memory->native,
                       &column->samples, error))
        return false;
    for (size_t i = 0; i < meaning->fill_count; i++)
        if (!converted_mark(&memory->values, column, rows, meaning->fills[i], error))
            return false;
    if (meaning->scaled_type && !converted_scale(&memory->values, column, rows, meaning->scale,
                                                 meaning->offset, meaning->scaled_type, error))
        return false;
    return as->content == COLUMN_NUMBERS ||
           converted_ticks(&memory->times, column, rows,
                           holds_ticks(&field) ? &field.time : &meaning->time, as->tick, error);
}

void decoding_free(decoding *memory) {
    free(memory->native.data);
    converted_free(&memory->values);
    converted_free(&memory->times);
}
