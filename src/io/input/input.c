/* Turns the feed's blocks into batches: gives each column its role, and applies the cuts. */
#include "io/input/input.h"

#include "io/input/feed.h"
#include "io/input/pack.h"
#include "io/input/progress.h"

#include <string.h>

struct input {
    input_options options;
    feed blocks;
    block rows;
    clhist_column *coordinates;
    const uint8_t *mask; /* of the latest batch, or NULL */
    buffer mask_memory, absent_memory, kept_memory, packed_memory;
    progress line;
    uint64_t rows_read, first_pass_rows;
};

bool input_open(const input_options *options, input **opened, failure *error) {
    input *in = *opened = calloc(1, sizeof *in);
    if (!in)
        return fail_memory(error);
    in->options = *options;
    in->line = progress_start(options->progress);
    const selection *chosen = &in->blocks.chosen;
    bool ok = feed_open(&in->blocks, &in->options, error) &&
              (((in->rows.columns = calloc(chosen->count, sizeof *in->rows.columns)) &&
                (in->coordinates = calloc(chosen->axis_count, sizeof *in->coordinates))) ||
               fail_memory(error));
    if (!ok) {
        input_close(in);
        *opened = NULL;
    }
    return ok;
}

void input_close(input *in) {
    if (!in)
        return;
    progress_clear(&in->line);
    feed_close(&in->blocks);
    free(in->rows.columns);
    free(in->coordinates);
    free(in->mask_memory.data);
    free(in->absent_memory.data);
    free(in->kept_memory.data);
    free(in->packed_memory.data);
    free(in);
}

static const char *name_of(const input *in, size_t index) {
    return index == NO_COLUMN ? NULL : in->blocks.chosen.columns[index].name;
}

size_t input_column_count(const input *in) {
    return in->blocks.chosen.axis_count;
}

const char *input_column_name(const input *in, size_t column) {
    return name_of(in, in->blocks.chosen.axes[column]);
}

size_t input_column_number(const input *in, size_t column) {
    const selection *chosen = &in->blocks.chosen;
    return chosen->columns[chosen->axes[column]].position + 1;
}

const char *input_weight_name(const input *in) {
    return name_of(in, in->blocks.chosen.weights);
}

const char *input_value_name(const input *in) {
    return name_of(in, in->blocks.chosen.values);
}

uint64_t input_estimate_rows(const input *in) {
    return in->blocks.estimated_rows;
}

/* Starts from these flags, or from all ones. */
static uint8_t *copy_flags(buffer *memory, const uint8_t *flags, uint64_t rows, failure *error) {
    if (!buffer_reserve(memory, rows, 1, error))
        return NULL;
    return flags ? memcpy(memory->data, flags, rows) : memset(memory->data, 1, rows);
}

static bool apply_cuts(input *in, failure *error) {
    const selection *chosen = &in->blocks.chosen;
    const block *rows = &in->rows;
    in->mask = rows->sound;
    if (chosen->cut_count == 0)
        return true;
    uint8_t *mask = copy_flags(&in->mask_memory, rows->sound, rows->rows, error);
    if (!mask)
        return false;
    for (const column_cut *each = chosen->cuts; each < chosen->cuts + chosen->cut_count; each++)
        cut_apply(&each->limits, &rows->columns[each->column], rows->rows, mask);
    in->mask = mask;
    return true;
}

/* Gives the batch a column, and marks the rows in which it is absent. */
static bool use_column(input *in, size_t index, clhist_column *role, clhist_batch *batch,
                       failure *error) {
    if (index == NO_COLUMN)
        return true;
    const block_column *column = &in->rows.columns[index];
    *role = column->values;
    if (!column->absent)
        return true;
    uint8_t *absent = in->absent_memory.data;
    if (batch->absent.data)
        for (uint64_t row = 0; row < batch->rows; row++)
            absent[row] |= column->absent[row];
    else
        absent = copy_flags(&in->absent_memory, column->absent, batch->rows, error);
    batch->absent = (clhist_column){absent, CLHIST_U8, 0};
    return absent != NULL;
}

static void show_progress(input *in) {
    const feed *blocks = &in->blocks;
    if (blocks->is_rewound)
        progress_show(&in->line, "binning", in->rows_read,
                      (double)in->rows_read / (double)in->first_pass_rows);
    else
        progress_show(&in->line, blocks->will_rewind ? "finding the range" : "reading",
                      in->rows_read, feed_fraction(blocks));
}

bool input_next(input *in, clhist_batch *batch, failure *error) {
    const selection *chosen = &in->blocks.chosen;
    *batch = (clhist_batch){.size = sizeof *batch, .coordinates = in->coordinates};
    if (!feed_next(&in->blocks, &in->rows, error))
        return false;
    batch->rows = in->rows.rows;
    if (batch->rows == 0) {
        progress_clear(&in->line);
        return true;
    }
    in->rows_read += batch->rows;
    show_progress(in);
    if (!apply_cuts(in, error))
        return false;
    if (in->mask)
        batch->mask = (clhist_column){in->mask, CLHIST_U8, 0};
    for (size_t i = 0; i < chosen->axis_count; i++)
        if (!use_column(in, chosen->axes[i], &in->coordinates[i], batch, error))
            return false;
    return use_column(in, chosen->weights, &batch->weights, batch, error) &&
           use_column(in, chosen->values, &batch->values, batch, error);
}

bool input_column_values(input *in, size_t column, input_values *values, failure *error) {
    const block_column *own = &in->rows.columns[in->blocks.chosen.axes[column]];
    uint64_t rows = in->rows.rows;
    *values = (input_values){own->values, rows, 0};
    if (!in->mask && !own->absent)
        return true;
    uint8_t *kept = copy_flags(&in->kept_memory, in->mask, rows, error);
    if (!kept ||
        !buffer_reserve(&in->packed_memory, rows, clhist_type_size(own->values.type), error))
        return false;
    for (uint64_t row = 0; own->absent && row < rows; row++) {
        values->absent += kept[row] & own->absent[row];
        kept[row] &= !own->absent[row];
    }
    values->rows = pack_column(&own->values, rows, kept, in->packed_memory.data);
    values->column = (clhist_column){in->packed_memory.data, own->values.type, 0};
    return true;
}

void input_plan_rewind(input *in) {
    in->blocks.will_rewind = true;
}

bool input_rewind(input *in, failure *error) {
    const feed *blocks = &in->blocks;
    if (!blocks->will_rewind || blocks->current < blocks->count)
        return fail_input(error, "the input can be read again only after a whole, planned pass");
    feed_rewind(&in->blocks);
    in->first_pass_rows = in->rows_read;
    in->rows_read = 0;
    return true;
}

uint64_t input_bad_rows(const input *in, const char **first) {
    *first = in->blocks.first_bad_row.message;
    return in->blocks.bad_rows;
}

size_t input_empty_files(const input *in, const char **first) {
    *first = in->blocks.first_empty_path;
    return in->blocks.empty_files;
}
