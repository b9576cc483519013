#include "io/read/arrays/array_reader.h"

#include "io/read/arrays/array_columns.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAPPED_BLOCK_SIZE = 64 << 20,
    COPIED_BLOCK_SIZE = 16 << 20,
    DECODED_BLOCK_ROWS = 1 << 20 /* since a byte may become eight */
};

/* A run of elements that is read in order: a whole array, or one column in Fortran order. */
typedef struct lane {
    stored_array *array;
    uint64_t first, width; /* its first element, and those in each row */
    file_view view;
} lane;

typedef struct chosen_column {
    const array_column *place;
    const requested_column *wanted;
    lane *from;
    decoding memory;
} chosen_column;

typedef struct array_reader {
    reader base;
    array_file file;
    buffer places; /* of array_column */
    size_t chosen_count, lane_count;
    chosen_column *chosen;
    lane *lanes;
    uint64_t first_row, next_row, end_row, block_rows;
} array_reader;

static const char *column_name(const array_reader *self, const array_column *place) {
    return self->base.columns[place - (const array_column *)self->places.data].name;
}

/* Whether the elements of two flattened arrays pair up. */
static bool have_same_order(const array_layout *a, const array_layout *b) {
    bool a_is_fortran = a->fortran_order && a->rank > 1;
    bool b_is_fortran = b->fortran_order && b->rank > 1;
    if (!a_is_fortran && !b_is_fortran)
        return true;
    return a_is_fortran == b_is_fortran && a->rank == b->rank &&
           memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

static bool check_pairing(const array_reader *self, const array_column *first,
                          const array_column *other, failure *error) {
    const array_file *file = &self->file;
    uint64_t rows = array_rows(file, first->array), other_rows = array_rows(file, other->array);
    if (rows != other_rows)
        return fail_because(error, STATUS_BAD_INPUT, CAUSE_UNEQUAL_LENGTHS, NULL,
                            "%s: '%s' has %" PRIu64 " rows and '%s' has %" PRIu64, file->name,
                            column_name(self, first), rows, column_name(self, other), other_rows);
    if (file->options->flatten && !have_same_order(&first->array->layout, &other->array->layout))
        return fail_because(error, STATUS_BAD_INPUT, CAUSE_UNEQUAL_ORDERS, NULL,
                            "%s: '%s' and '%s' are stored in different orders", file->name,
                            column_name(self, first), column_name(self, other));
    return true;
}

static bool find_lane(array_reader *self, chosen_column *column, failure *error) {
    stored_array *array = column->place->array;
    lane wanted = {array, 0, array_width(&self->file, array)};
    if (array->layout.fortran_order && wanted.width > 1) {
        wanted = (lane){array, column->place->position * array->layout.shape[0], 1};
        if (!array_file_make_seekable(&self->file, array, error))
            return false;
    }
    for (size_t i = self->lane_count; i-- > 0;)
        if (self->lanes[i].array == array && self->lanes[i].first == wanted.first) {
            column->from = &self->lanes[i];
            return true;
        }
    column->from = &self->lanes[self->lane_count++];
    *column->from = wanted;
    return true;
}

static void plan_blocks(array_reader *self, const read_request *request) {
    file_share share = request->share;
    uint64_t row_size = 0;
    bool is_mapped = true, is_divisible = true;
    for (const lane *each = self->lanes; each < self->lanes + self->lane_count; each++) {
        row_size += each->width * each->array->layout.element_size;
        is_mapped &= each->array->descriptor >= 0;
        is_divisible &= array_file_can_seek(&self->file, each->array);
    }
    bool is_plain = !request->will_be_widened;
    for (const chosen_column *each = self->chosen; each < self->chosen + self->chosen_count; each++)
        is_plain &=
            each->wanted->as.content == COLUMN_NUMBERS && !each->from->array->meaning.scaled_type;
    uint64_t block_size = is_mapped ? MAPPED_BLOCK_SIZE : COPIED_BLOCK_SIZE;
    self->block_rows = row_size > 0 && row_size < block_size ? block_size / row_size : 1;
    if (!is_plain && self->block_rows > DECODED_BLOCK_ROWS)
        self->block_rows = DECODED_BLOCK_ROWS;
    const stored_array *array = self->chosen->place->array;
    uint64_t rows = array->open_ended ? UINT64_MAX : array_rows(&self->file, array);
    if (is_divisible) {
        file_share_divide(share, rows, &self->first_row, &self->end_row);
        self->next_row = self->first_row;
    } else if (share.start == 0) {
        self->end_row = rows;
    } else {
        self->lane_count = 0;
    }
    self->base.estimated_rows = self->end_row - self->first_row;
    if (array->open_ended)
        self->base.estimated_rows =
            row_size ? stream_estimate_size(self->base.stream) / row_size : 0;
}

static bool start(reader *base, const read_request *request, failure *error) {
    array_reader *self = (array_reader *)base;
    self->chosen = calloc(request->count, sizeof *self->chosen);
    self->lanes = calloc(request->count, sizeof *self->lanes);
    if (!self->chosen || !self->lanes)
        return fail_memory(error);
    self->chosen_count = request->count;
    for (size_t i = 0; i < request->count; i++) {
        const array_column *place =
            (const array_column *)self->places.data + request->columns[i].position;
        self->chosen[i].place = place;
        self->chosen[i].wanted = &request->columns[i];
        if (!array_columns_check(&self->file, place, base, &request->columns[i], error) ||
            !check_pairing(self, self->chosen->place, place, error) ||
            !find_lane(self, &self->chosen[i], error))
            return false;
    }
    plan_blocks(self, request);
    return true;
}

static bool finish(array_reader *self, failure *error) {
    for (lane *each = self->lanes; each < self->lanes + self->lane_count; each++)
        if (!file_view_check(&each->view, self->file.name, error) ||
            !array_file_finish(&self->file, each->array, error))
            return false;
    return true;
}

static bool read_block(reader *base, block *rows, failure *error) {
    array_reader *self = (array_reader *)base;
    uint64_t left = self->end_row - self->next_row;
    rows->rows = left < self->block_rows ? left : self->block_rows;
    rows->is_good = NULL;
    if (left == 0)
        return finish(self, error);
    for (lane *each = self->lanes; each < self->lanes + self->lane_count; each++) {
        uint64_t count = rows->rows * each->width;
        if (!array_file_fetch(&self->file, each->array, each->first + self->next_row * each->width,
                              &count, &each->view, error))
            return false;
        rows->rows = count / each->width;
    }
    for (size_t i = 0; i < self->chosen_count; i++) {
        chosen_column *column = &self->chosen[i];
        const lane *from = column->from;
        uint64_t size = from->array->layout.element_size;
        const char *elements = from->view.bytes + column->place->position % from->width * size;
        stored_column stored = {&from->array->meaning, column->place->field, elements,
                                from->width * size, rows->rows};
        if (!meaning_decode(&stored, &column->wanted->as, &base->options->absent_marks,
                            &column->memory, &rows->columns[i], error))
            return reader_fail_in_column(base, column->wanted->position, error);
    }
    self->next_row += rows->rows;
    base->fraction_read = self->lanes->array->open_ended
                              ? stream_fraction_read(base->stream)
                              : (double)(self->next_row - self->first_row) /
                                    (double)(self->end_row - self->first_row);
    return true;
}

static void close_reader(reader *base) {
    array_reader *self = (array_reader *)base;
    for (size_t i = 0; i < self->chosen_count; i++) {
        file_view_free(&self->lanes[i].view);
        decoding_free(&self->chosen[i].memory);
    }
    free(self->lanes);
    free(self->chosen);
    free(self->places.data);
    array_file_close(&self->file);
}

static bool open_reader(reader *base, failure *error) {
    array_reader *self = (array_reader *)base;
    array_file *file = &self->file;
    if (!array_file_open(file, base->format->arrays, base->stream, &base->options->arrays, error))
        return false;
    if (file->count > 1)
        base->advice = CAUSE_MAY_MEAN_ONE_ARRAY;
    else if (array_width(file, file->arrays) > 1)
        base->advice = CAUSE_MAY_MEAN_FLAT_ARRAY;
    return array_columns_list(file, base, &self->places, error);
}

const reader_methods array_reader_methods = {sizeof(array_reader), open_reader, start, read_block,
                                             close_reader};
