/* The header is a Python literal: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), } */
#include "io/read/formats/npy/header.h"

#include "io/read/bounds.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#define MALFORMED "its header is malformed"
#define TOO_LARGE "its header describes an impossibly large array"

static const char NO_MEMORY[] = "out of memory";

typedef struct parser {
    const char *next, *end;
    bool latin1; /* the encoding before version 3 */
    array_layout *header;
    size_t field_capacity;
    size_t fields_visited; /* padding too, so that it bounds the time taken */
    const char *problem;
} parser;

static bool reject(parser *p, const char *problem) {
    if (!p->problem)
        p->problem = problem;
    return false;
}

static char peek(parser *p) {
    while (p->next < p->end && isspace((unsigned char)*p->next))
        p->next++;
    return p->next < p->end ? *p->next : '\0';
}

static bool accept(parser *p, const char *token) {
    size_t length = strlen(token);
    peek(p);
    if ((size_t)(p->end - p->next) < length || memcmp(p->next, token, length) != 0)
        return false;
    p->next += length;
    return true;
}

/* After an item of a list: its comma, which the last may lack. */
static bool end_item(parser *p, char closer) {
    return accept(p, ",") || peek(p) == closer;
}

static bool parse_escape(parser *p, utf8proc_int32_t *character) {
    char letter = *p->next++;
    int digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    if (digits == 0) {
        *character = strchr("nrt", letter) ? ' ' : (unsigned char)letter;
        return true;
    }
    char hex[9] = "";
    if (p->end - p->next < digits)
        return false;
    memcpy(hex, p->next, (size_t)digits);
    p->next += digits;
    *character = (utf8proc_int32_t)strtoul(hex, NULL, 16);
    return strspn(hex, "0123456789abcdefABCDEF") == (size_t)digits &&
           utf8proc_codepoint_valid(*character);
}

static bool parse_string(parser *p, char text[MAX_NAME_SIZE]) {
    accept(p, "u"); /* Python 2 */
    char quote = peek(p);
    if (quote != '\'' && quote != '"')
        return false;
    p->next++;
    size_t used = 0;
    while (p->next < p->end && *p->next != quote) {
        utf8proc_int32_t character = (unsigned char)*p->next;
        utf8proc_ssize_t length =
            p->latin1 ? 1
                      : utf8proc_iterate((const uint8_t *)p->next, p->end - p->next, &character);
        if (length < 0)
            return false;
        p->next += length;
        if (character == '\\' && (p->next == p->end || !parse_escape(p, &character)))
            return false;
        if (used + 5 > MAX_NAME_SIZE)
            return reject(p, "a field's name is past the limit of 1023 bytes");
        used += (size_t)utf8proc_encode_char(character, (uint8_t *)text + used);
    }
    text[used] = '\0';
    return p->next < p->end && *p->next++ == quote;
}

static bool parse_count(parser *p, uint64_t *count) {
    if (!isdigit((unsigned char)peek(p)))
        return false;
    for (*count = 0; p->next < p->end && isdigit((unsigned char)*p->next); p->next++)
        if (__builtin_mul_overflow(*count, 10, count) ||
            __builtin_add_overflow(*count, *p->next - '0', count))
            return reject(p, TOO_LARGE);
    accept(p, "L"); /* Python 2 */
    return true;
}

static bool parse_shape(parser *p, uint64_t *shape, uint32_t *rank, uint64_t *product) {
    if (!accept(p, "("))
        return false;
    *product = 1;
    uint64_t bound = 1; /* as the product, but a zero does not hide an overflow of the others */
    for (*rank = 0; !accept(p, ")"); ++*rank) {
        if (*rank == CLHIST_MAX_RANK)
            return reject(p, "it has more than 32 dimensions");
        if (!parse_count(p, &shape[*rank]) || !end_item(p, ')'))
            return false;
        if (shape[*rank] && __builtin_mul_overflow(bound, shape[*rank], &bound))
            return reject(p, TOO_LARGE);
        *product *= shape[*rank];
    }
    return true;
}

static bool add_field(parser *p, array_field field, const char *name) {
    array_layout *header = p->header;
    if (header->field_count == p->field_capacity) {
        p->field_capacity = p->field_capacity * 2 + 4;
        array_field *fields = realloc(header->fields, p->field_capacity * sizeof *fields);
        if (!fields)
            return reject(p, NO_MEMORY);
        header->fields = fields;
    }
    if (name && !(field.name = strdup(name)))
        return reject(p, NO_MEMORY);
    header->fields[header->field_count++] = field;
    return true;
}

/* "[ns]" or "[15m]". Any other unit gives all zeros, and the field cannot be read. */
static time_scale parse_time_unit(const char *text) {
    static const struct {
        const char *name;
        int64_t unit, months;
    } units[] = {{"Y]", 0, 12},        {"M]", 0, 1},   {"W]", 7 * DAY}, {"D]", DAY},
                 {"h]", HOUR},         {"m]", MINUTE}, {"s]", SECOND},  {"ms]", MILLISECOND},
                 {"us]", MICROSECOND}, {"ns]", 1}};
    char *name;
    long count = strtol(text + 1, &name, 10);
    count += name == text + 1;
    for (size_t i = 0; count > 0 && count <= 10000 && i < sizeof units / sizeof *units; i++)
        if (strcmp(name, units[i].name) == 0)
            return (time_scale){count * units[i].unit, count * units[i].months};
    return (time_scale){0};
}

/* A type such as '<f8', '|S12' or '<M8[ns]'. */
static bool parse_scalar(parser *p, const char *name) {
    char text[MAX_NAME_SIZE] = "";
    if (!parse_string(p, text) || !text[0] || !strchr("<>|=", text[0]))
        return false;
    if (text[1] == 'O')
        return reject(p, "it holds Python objects; save it with a numeric dtype");
    if (!isalpha((unsigned char)text[1]) || !isdigit((unsigned char)text[2]))
        return false;
    char *rest;
    array_field field = {.kind = text[1], .size = strtoull(text + 2, &rest, 10)};
    if (*rest && !(*rest == '[' && (field.kind | 0x20) == 'm'))
        return false;
    if (*rest && field.size == sizeof(int64_t))
        field.time = parse_time_unit(rest);
    if (field.size > INT32_MAX)
        return reject(p, TOO_LARGE);
    field.size *= field.kind == 'U' ? 4 : 1;
    field.offset = p->header->element_size;
    field.swapped = field.size > 1 && text[0] == (HOST_IS_BIG_ENDIAN ? '<' : '>');
    field.type = array_field_type(field.kind, field.size);
    p->header->element_size += field.size;
    bool is_padding = field.kind == 'V' && name && (!*name || name[strlen(name) - 1] == '.');
    return is_padding || add_field(p, field, name);
}

/* Turns the fields from `first` on, whose names all start with `prefix_length` bytes, into `count`
 * copies with an index after that prefix. */
static bool repeat_fields(parser *p, size_t first, uint64_t start, size_t prefix_length,
                          uint64_t count) {
    array_layout *header = p->header;
    size_t each = header->field_count - first;
    uint64_t size = header->element_size - start;
    if (count > MAX_FILE_COLUMNS || (p->fields_visited += each * count) > 2 * MAX_FILE_COLUMNS)
        return reject(p, "it has too many fields");
    for (uint64_t copy = 0; copy < count * each; copy++) {
        array_field field = header->fields[first + copy % each];
        char name[MAX_NAME_SIZE];
        if (snprintf(name, sizeof name, "%.*s[%u]%s", (int)prefix_length, field.name,
                     (unsigned)(copy / each), field.name + prefix_length) >= (int)sizeof name)
            return reject(p, "a field's name is past the limit of 1023 bytes");
        field.offset += copy / each * size;
        if (!add_field(p, field, name))
            return false;
    }
    for (size_t i = 0; i < each; i++)
        free(header->fields[first + i].name);
    header->field_count -= each;
    if (each > 0)
        memmove(header->fields + first, header->fields + first + each,
                (header->field_count - first) * sizeof *header->fields);
    if (size > INT32_MAX)
        return reject(p, TOO_LARGE);
    header->element_size = start + size * count;
    return true;
}

static bool parse_type(parser *p, const char *name, int depth);

/* ('name', type), or with a shape after the type, or with ('title', 'name') for the name. */
static bool parse_member(parser *p, const char *parent, int depth) {
    char own[MAX_NAME_SIZE], name[MAX_NAME_SIZE];
    if (!accept(p, "("))
        return false;
    bool titled = accept(p, "(");
    if (!parse_string(p, own) || !accept(p, ",") ||
        (titled && !(parse_string(p, own) && accept(p, ")") && accept(p, ","))))
        return false;
    if (snprintf(name, sizeof name, "%s%s%s", parent ? parent : "", parent ? "." : "", own) >=
        (int)sizeof name)
        return reject(p, "a field's name is past the limit of 1023 bytes");
    if (++p->fields_visited > 2 * MAX_FILE_COLUMNS)
        return reject(p, "it has too many fields");
    size_t first = p->header->field_count;
    uint64_t start = p->header->element_size;
    if (!parse_type(p, name, depth + 1) || !end_item(p, ')'))
        return false;
    if (accept(p, ")"))
        return true;
    uint64_t shape[CLHIST_MAX_RANK], count;
    uint32_t rank;
    return parse_shape(p, shape, &rank, &count) && end_item(p, ')') && accept(p, ")") &&
           repeat_fields(p, first, start, strlen(name), count);
}

static bool parse_type(parser *p, const char *name, int depth) {
    if (!accept(p, "["))
        return parse_scalar(p, name);
    if (depth == MAX_NESTING)
        return reject(p, "its fields are nested more than 16 deep");
    while (!accept(p, "]"))
        if (!parse_member(p, name, depth) || !end_item(p, ']'))
            return false;
    return true;
}

static bool parse_entry(parser *p, unsigned *seen) {
    static const char *const keys[] = {"descr", "fortran_order", "shape"};
    array_layout *header = p->header;
    char key[MAX_NAME_SIZE];
    if (!parse_string(p, key) || !accept(p, ":"))
        return false;
    unsigned index = 0;
    while (index < 3 && strcmp(key, keys[index]) != 0)
        index++;
    if (index == 3 || *seen & 1U << index)
        return false;
    *seen |= 1U << index;
    if (index == 0)
        return parse_type(p, NULL, 0);
    if (index == 2)
        return parse_shape(p, header->shape, &header->rank, &header->elements);
    header->fortran_order = accept(p, "True");
    return header->fortran_order || accept(p, "False");
}

static bool parse_dictionary(parser *p) {
    unsigned seen = 0;
    if (!accept(p, "{"))
        return false;
    while (!accept(p, "}"))
        if (!parse_entry(p, &seen) || !end_item(p, '}'))
            return false;
    peek(p);
    if (seen != 7 || p->next != p->end || p->header->field_count == 0)
        return false;
    int64_t bytes;
    if (__builtin_mul_overflow(p->header->elements, p->header->element_size, &bytes))
        return reject(p, TOO_LARGE);
    return p->header->field_count <= MAX_FILE_COLUMNS || reject(p, "it has too many fields");
}

bool npy_header_size(const void *bytes, size_t size, const char *name, size_t *header_size,
                     failure *error) {
    const unsigned char *prefix = bytes;
    if (size < NPY_PREFIX_SIZE || memcmp(prefix, NPY_MAGIC, strlen(NPY_MAGIC)) != 0)
        return fail_input(error, "%s is not a .npy array, or is truncated", name);
    if (prefix[6] < 1 || prefix[6] > 3)
        return fail_input(error, "%s has .npy version %d; versions 1 to 3 can be read", name,
                          prefix[6]);
    uint64_t length = prefix[8] | prefix[9] << 8;
    length += prefix[6] == 1 ? 10 : 12 + ((uint64_t)prefix[10] << 16 | (uint64_t)prefix[11] << 24);
    if (length > NPY_MAX_HEADER_SIZE)
        return fail_input(error, "%s has a header past the limit of 1 MiB", name);
    if (length < NPY_PREFIX_SIZE)
        return fail_input(error, "cannot read %s: " MALFORMED, name);
    *header_size = (size_t)length;
    return true;
}

bool npy_header_parse(const void *bytes, size_t size, const char *name, array_layout *header,
                      failure *error) {
    const char *text = bytes;
    *header = (array_layout){0};
    if (!npy_header_size(bytes, size, name, &header->data_offset, error))
        return false;
    if (header->data_offset > size)
        return fail_input(error, "%s is truncated within its header", name);
    parser p = {.next = text + (text[6] == 1 ? 10 : 12),
                .end = text + header->data_offset,
                .latin1 = text[6] < 3,
                .header = header};
    if (parse_dictionary(&p))
        return true;
    array_layout_free(header);
    if (p.problem == NO_MEMORY)
        return fail_memory(error);
    return fail_input(error, "cannot read %s: %s", name, p.problem ? p.problem : MALFORMED);
}
