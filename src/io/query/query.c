#include "io/query/query.h"

#include "io/query/cut.h"
#include "io/query/time_labels.h"

#include <string.h>

struct query {
    const selection *chosen;
    column_roles roles;
    bool counts_distinct, any_contents;
    const char *const *cuts; /* as typed */
    size_t cuts_reached;
    time_labels times[2]; /* of the first coordinates, if they are groups or distinct ones */

    /* Of the latest batch. */
    const block *rows;
    clhist_column *coordinates;
    clhist_encoding encodings[CLHIST_MAX_RANK];
    const uint8_t *mask; /* or NULL */
    buffer mask_memory, absent_memory, kept_memory, packed_memory, weight_memory;
};

bool query_create(const query_options *options, selection *chosen, query **created,
                  failure *error) {
    query *self = *created = calloc(1, sizeof *self);
    if (!self)
        return fail_memory(error);
    self->chosen = chosen;
    self->cuts = options->cuts;
    self->counts_distinct = options->counts_distinct;
    self->any_contents = options->any_contents;
    if (roles_assign(options, chosen, &self->roles, error) &&
        ((self->coordinates =
              calloc(self->roles.coordinates.count + 1, sizeof *self->coordinates)) ||
         fail_memory(error)))
        return true;
    query_destroy(self);
    *created = NULL;
    return false;
}

void query_destroy(query *self) {
    if (!self)
        return;
    roles_free(&self->roles);
    time_labels_free(&self->times[0]);
    time_labels_free(&self->times[1]);
    free(self->coordinates);
    free(self->mask_memory.data);
    free(self->absent_memory.data);
    free(self->kept_memory.data);
    free(self->packed_memory.data);
    free(self->weight_memory.data);
    free(self);
}

static const selected_column *column_at(const query *self, size_t index) {
    return index == NO_COLUMN ? NULL : &self->chosen->columns[index];
}

size_t query_coordinate_count(const query *self) {
    return self->roles.coordinates.count;
}

const selected_column *query_coordinate(const query *self, size_t coordinate) {
    return &self->chosen->columns[self->roles.coordinates.items[coordinate]];
}

const selected_column *query_weights(const query *self) {
    return column_at(self, self->roles.weights);
}

const selected_column *query_values(const query *self) {
    return column_at(self, self->roles.values);
}

clhist_label_type query_label_type(const query *self, size_t coordinate) {
    return self->roles.labels[coordinate];
}

size_t query_variation_count(const query *self) {
    return self->roles.variations.count;
}

const selected_column *query_variation(const query *self, size_t variation) {
    return column_at(self, self->roles.variations.items[variation]);
}

/* Starts from these flags, or from all ones. */
static uint8_t *copy_flags(buffer *memory, const uint8_t *flags, uint64_t rows, failure *error) {
    if (!buffer_reserve(memory, rows, 1, error))
        return NULL;
    return flags ? memcpy(memory->data, flags, rows) : memset(memory->data, 1, rows);
}

static bool apply_cuts(query *self, failure *error) {
    const column_roles *roles = &self->roles;
    const block *rows = self->rows;
    self->mask = rows->is_good;
    if (roles->cut_count == 0)
        return true;
    uint8_t *mask = copy_flags(&self->mask_memory, rows->is_good, rows->rows, error);
    if (!mask)
        return false;
    for (size_t i = 0; i <= roles->cut_count; i++) {
        if (self->cuts_reached == i && memchr(mask, 1, rows->rows))
            self->cuts_reached++;
        if (i < roles->cut_count && !expression_select(roles->cuts[i], rows, mask, error))
            return false;
    }
    self->mask = mask;
    return true;
}

size_t query_cuts_reached(const query *self) {
    return self->cuts_reached;
}

bool query_describe_no_rows(const query *self, size_t reached, failure *warning) {
    if (reached == 0 || reached > self->roles.cut_count)
        return false;
    failure_set(warning, STATUS_DONE, "it keeps %s",
                reached == 1 ? "no row" : "none of the rows that the cuts before it do");
    fail_in_expression(self->cuts[reached - 1], NULL, warning);
    cut_explain(self->roles.cuts[reached - 1], warning);
    failure_add_cause(warning, CAUSE_IN_CUT, NULL);
    return true;
}

/* Gives the batch a column, and marks the rows in which it is absent. */
static bool use_column(query *self, size_t index, clhist_column *role, clhist_batch *batch,
                       failure *error) {
    if (index == NO_COLUMN)
        return true;
    const block_column *column = &self->rows->columns[index];
    *role = column->samples;
    if (!column->absent)
        return true;
    uint8_t *absent = self->absent_memory.data;
    if (batch->absent.data)
        for (uint64_t row = 0; row < batch->rows; row++)
            absent[row] |= column->absent[row];
    else
        absent = copy_flags(&self->absent_memory, column->absent, batch->rows, error);
    batch->absent = (clhist_column){absent, CLHIST_U8, 0};
    return absent != NULL;
}

/* Says what a coordinate's numbers stand for, unless they stand for themselves. */
static bool encode(query *self, size_t coordinate, clhist_batch *batch, failure *error) {
    size_t index = self->roles.coordinates.items[coordinate];
    const column_reading *as = &self->chosen->columns[index].as;
    if (as->content == COLUMN_NUMBERS || self->any_contents)
        return true;
    for (size_t i = 0; !batch->encodings && i < CLHIST_MAX_RANK; i++)
        self->encodings[i] = (clhist_encoding){.size = sizeof(clhist_encoding)};
    batch->encodings = self->encodings;
    clhist_encoding *encoding = &self->encodings[coordinate];
    if (as->labels) {
        encoding->dictionary = labels_dictionary(as->labels);
        return true;
    }
    if (coordinate >= (size_t)self->roles.has_group + self->counts_distinct) {
        encoding->tick = (uint64_t)as->tick;
        return true;
    }
    time_labels *times = &self->times[coordinate];
    if (!time_labels_find(times, as, &self->rows->columns[index], batch->rows,
                          &self->coordinates[coordinate], error))
        return false;
    encoding->dictionary = labels_dictionary(&times->texts);
    return true;
}

/* The library wants them at even steps and of one type, so they are copied end to end. */
static bool use_variations(query *self, clhist_batch *batch, failure *error) {
    const index_list *list = &self->roles.variations;
    const block_column *columns = self->rows->columns;
    if (list->count == 0)
        return true;
    clhist_type type = columns[list->items[0]].samples.type;
    for (size_t i = 1; i < list->count; i++)
        type = columns[list->items[i]].samples.type == type ? type : CLHIST_F64;
    size_t size = clhist_type_size(type), step = batch->rows * size;
    if (!buffer_reserve(&self->weight_memory, list->count, step, error))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        clhist_column weights;
        void *copy = (char *)self->weight_memory.data + i * step;
        if (!use_column(self, list->items[i], &weights, batch, error))
            return false;
        if (type == CLHIST_F64)
            load_reals(&weights, batch->rows, copy);
        else
            pack_column(&weights, batch->rows, NULL, copy);
    }
    batch->weights = (clhist_column){self->weight_memory.data, type, (int64_t)size};
    batch->across =
        (clhist_across){(uint32_t)self->roles.coordinates.count, list->count, (int64_t)step};
    return true;
}

bool query_apply(query *self, const block *rows, clhist_batch *batch, failure *error) {
    const column_roles *roles = &self->roles;
    self->rows = rows;
    *batch =
        (clhist_batch){.size = sizeof *batch, .rows = rows->rows, .coordinates = self->coordinates};
    if (rows->rows == 0)
        return true;
    if (!apply_cuts(self, error))
        return false;
    if (self->mask)
        batch->mask = (clhist_column){self->mask, CLHIST_U8, 0};
    for (size_t i = 0; i < roles->coordinates.count; i++)
        if (!use_column(self, roles->coordinates.items[i], &self->coordinates[i], batch, error) ||
            !encode(self, i, batch, error))
            return false;
    return use_column(self, roles->weights, &batch->weights, batch, error) &&
           use_column(self, roles->values, &batch->values, batch, error) &&
           use_variations(self, batch, error);
}

bool query_kept_samples(query *self, size_t coordinate, kept_samples *found, failure *error) {
    const block_column *own = &self->rows->columns[self->roles.coordinates.items[coordinate]];
    uint64_t rows = self->rows->rows;
    *found = (kept_samples){own->samples, rows, 0};
    if (!self->mask && !own->absent)
        return true;
    uint8_t *kept = copy_flags(&self->kept_memory, self->mask, rows, error);
    if (!kept ||
        !buffer_reserve(&self->packed_memory, rows, clhist_type_size(own->samples.type), error))
        return false;
    for (uint64_t row = 0; own->absent && row < rows; row++) {
        found->absent += kept[row] & own->absent[row];
        kept[row] &= !own->absent[row];
    }
    found->rows = pack_column(&own->samples, rows, kept, self->packed_memory.data);
    found->column = (clhist_column){self->packed_memory.data, own->samples.type, 0};
    return true;
}
