/* A shard's life: planning, building, and filling launch by launch. */
#include <stdio.h>
#include <stdlib.h>

#include "backend/device/range.h"
#include "backend/device/shard_state.h"
#include "backend/device/stream.h"
#include "core/error.h"
#include "core/util.h"
#include "plan/designs.h"
#include "system/clock.h"

enum {
    FEWEST_LAUNCH_ROWS = 1 << 12,
    LARGEST_SPARE_STATE = 1 << 20
};

static const launcher *launcher_for(const shard *self, const plan *chosen) {
    switch (chosen->family) {
    case FAMILY_PARTITION:
        return &partition_launcher;
    case FAMILY_PRIVATE:
        return &private_launcher;
    case FAMILY_SORT:
        return self->task.shape->sparse ? &sparse_sort_launcher : &sort_launcher;
    case FAMILY_HASH:
        return &hash_launcher;
    default:
        return &direct_launcher;
    }
}

clhist_status shard_create(device *owner, const schema *shape, const strategy *method,
                           shard **made) {
    shard *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_MEMORY("a histogram");
    self->device = owner;
    self->method = method;
    self->task = (problem){.shape = shape, .traits = &owner->traits};
    self->layout = lay_out_cell(shape, false, NULL);
    store_init(&self->held, shape);
    *made = self;
    return CLHIST_OK;
}

static void release_kernels(cl_kernel *kernels) {
    for (int k = 0; k < MAX_KERNELS; k++)
        if (kernels[k])
            cl.ReleaseKernel(kernels[k]);
}

void shard_free_work(shard *self) {
    for (int w = 0; w < MAX_WORK_BUFFERS; w++)
        scratch_free(&self->work[w]);
}

void shard_destroy(shard *self) {
    if (!self)
        return;
    if (!opencl_was_forked()) {
        release_kernels(self->kernels);
        shard_free_work(self);
        scratch_free(&self->guides);
        scratch_free(&self->tables);
        scratch_free(&self->state);
        scratch_free(&self->spare);
    }
    store_free(&self->held);
    free(self);
}

/* ---- Planning ---- */

/* All that a new plan needs is made first, so that a failure leaves the old one whole. */
typedef struct preparation {
    problem task;
    plan plan;
    guides guides;
    bool has_new_guides;
    cl_kernel kernels[MAX_KERNELS];
    scratch guide_buffer, table_buffer;
} preparation;

static clhist_status choose_plan(shard *self, preparation *next, bool may_build) {
    const tuning *tuned = &self->device->traits.tuned;
    next->task.local_bytes = MAX(tuned->local_bytes, tuned->large_local_bytes);
    TRY(plan_choose(&next->task, self->method, &next->plan));
    if (next->plan.local_bytes <= tuned->local_bytes || !may_build)
        return CLHIST_OK;
    next->task.local_bytes = device_proven_local_bytes(self->device);
    return plan_choose(&next->task, self->method, &next->plan);
}

static clhist_status upload_guides(shard *self, preparation *next) {
    guides *made = &next->guides;
    if (next->plan.by_value)
        TRY(guides_map_values(next->task.shape, next->task.form.types[0], made));
    uint64_t guide_bytes = next->task.shape->rank * sizeof(axis_guide);
    uint64_t table_bytes = made->table_words * sizeof(uint32_t);
    TRY(scratch_copy_of(self->device, made->axes, guide_bytes, &next->guide_buffer));
    return scratch_copy_of(self->device, made->tables, table_bytes, &next->table_buffer);
}

static clhist_status build_plan(shard *self, preparation *next, bool may_build) {
    const schema *shape = next->task.shape;
    next->has_new_guides = memcmp(next->task.form.types, self->task.form.types,
                                  shape->rank * sizeof(clhist_type)) != 0;
    if (next->has_new_guides) {
        TRY(guides_create(shape, next->task.form.types, &self->device->traits.tuned,
                          &next->guides));
        next->task.guides = next->guides.summary;
    }
    TRY(choose_plan(self, next, may_build));
    if (!next->has_new_guides && next->plan.by_value != self->plan.by_value) {
        next->has_new_guides = true;
        TRY(guides_create(shape, next->task.form.types, &self->device->traits.tuned,
                          &next->guides));
    }
    recipe wanted;
    recipe_for_fill(&next->task, &next->plan, &wanted);
    cl_program built;
    TRY(program_get(self->device, &wanted, may_build, &built));
    const char *const *names = launcher_for(self, &next->plan)->kernels;
    for (int k = 0; k < MAX_KERNELS && names[k]; k++)
        TRY(kernel_create(built, names[k], &next->kernels[k]));
    return next->has_new_guides ? upload_guides(self, next) : CLHIST_OK;
}

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __typeof__(a) kept = (a);                                                                  \
        (a) = (b);                                                                                 \
        (b) = kept;                                                                                \
    } while (0)

/* Leaves what the old plan held in `next`, to be released. */
static clhist_status adopt_plan(shard *self, preparation *next) {
    bool changes_family = next->plan.family != self->plan.family;
    if (self->task.shape->sparse && (changes_family || next->has_new_guides)) {
        TRY(shard_collect(self));
        scratch_free(&self->state);
    }
    TRY(shard_settle(self));
    if (changes_family)
        shard_free_work(self);
    self->task = next->task;
    self->plan = next->plan;
    for (int k = 0; k < MAX_KERNELS; k++)
        SWAP(self->kernels[k], next->kernels[k]);
    if (next->has_new_guides) {
        SWAP(self->guides, next->guide_buffer);
        SWAP(self->tables, next->table_buffer);
    }
    return CLHIST_OK;
}

clhist_status shard_prepare(shard *self, const rows *batch, bool may_build) {
    batch_form form = form_of_rows(batch, self->task.shape->rank, &self->device->traits.tuned);
    bool is_outgrown = self->plan.family == FAMILY_HASH && self->task.rows_rarely_repeat;
    if (!is_outgrown && memcmp(&form, &self->task.form, sizeof form) == 0)
        return CLHIST_OK;
    double start = seconds_now();
    preparation next = {.task = self->task};
    next.task.form = form;
    clhist_status status = build_plan(self, &next, may_build);
    if (status == CLHIST_OK)
        status = adopt_plan(self, &next);
    free(next.guides.tables);
    release_kernels(next.kernels);
    scratch_free(&next.guide_buffer);
    scratch_free(&next.table_buffer);
    self->times.build_seconds += seconds_now() - start;
    return status;
}

/* ---- The windows of exact sums ---- */

/* Widens `windows` for these magnitudes, and says whether they had to be. */
static bool widen_windows(const shard *self, bracket weights, bracket values, window *windows) {
    const schema *shape = self->task.shape;
    bool is_widened = false;
    for (uint32_t p = 0; p < shape->accumulator_count; p++) {
        window needed = {0, 0};
        if (accumulator_is_sum(shape->accumulators[p]))
            needed = window_for_sums(shape->accumulators[p], &self->task.form, weights, values);
        is_widened |= !window_covers(self->windows[p], needed);
        windows[p] = window_union(self->windows[p], needed);
    }
    return is_widened;
}

static clhist_status measure_column(shard *self, const rows *piece, int index, bracket *found) {
    if (!piece->columns[index].type)
        return CLHIST_OK;
    rows alone = {.count = piece->count, .on_device = true};
    alone.columns[0] = piece->columns[index];
    alone.columns[COLUMN_MASK] = piece->columns[COLUMN_MASK];
    return device_magnitudes(self->device, &alone, found);
}

/* Covers all that the types can hold if that is cheap, and otherwise what these rows hold. */
static clhist_status cover_terms(shard *self, const rows *piece) {
    const schema *shape = self->task.shape;
    bracket weights = magnitudes_of_type(piece->columns[COLUMN_WEIGHT].type);
    bracket values = magnitudes_of_type(piece->columns[COLUMN_VALUE].type);
    window windows[MAX_ACCUMULATORS];
    if (!widen_windows(self, weights, values, windows))
        return CLHIST_OK;
    double bytes = (double)shape->cells * lay_out_cell(shape, true, windows).words * 4;
    if (self->plan.family == FAMILY_PRIVATE)
        bytes *= 2 * (double)(self->plan.groups * self->plan.copies);
    if (shape->sparse || bytes > (double)self->device->traits.tuned.exact_bytes) {
        TRY(measure_column(self, piece, COLUMN_WEIGHT, &weights));
        TRY(measure_column(self, piece, COLUMN_VALUE, &values));
        if (!widen_windows(self, weights, values, windows))
            return CLHIST_OK;
    }
    TRY(shard_collect(self));
    memcpy(self->windows, windows, shape->accumulator_count * sizeof *windows);
    self->layout = lay_out_cell(shape, true, windows);
    return CLHIST_OK;
}

/* ---- Filling ---- */

clhist_status shard_open_state(shard *self, uint64_t cells) {
    if (self->is_cleared)
        return CLHIST_OK;
    uint64_t bytes = state_bytes(self, cells);
    self->spare_bytes = 0;
    if (!self->task.shape->sparse && bytes <= LARGEST_SPARE_STATE) {
        self->spare_bytes_cleared *= bytes <= self->spare.bytes;
        TRY(scratch_reserve(self->device, &self->spare, bytes));
    }
    TRY(scratch_reserve(self->device, &self->state, bytes));
    if (self->spare_bytes_cleared >= bytes) {
        SWAP(self->state, self->spare);
        self->spare_bytes_cleared = 0;
    } else {
        TRY(device_clear(self->device, self->state.memory, bytes));
    }
    self->spare_bytes = bytes <= self->spare.bytes ? bytes : 0;
    self->is_cleared = true;
    self->state_cells = cells;
    self->state_rows = self->tickets = 0;
    return CLHIST_OK;
}

call shard_begin_call(const shard *self, const rows *piece) {
    call fill = {self->kernels[0]};
    pass_rows(&fill, piece);
    pass_buffer(&fill, self->state.memory);
    pass_bytes(&fill, &self->layout, sizeof self->layout);
    pass_32(&fill, self->plan.cell_count);
    pass_buffer(&fill, self->guides.memory);
    pass_buffer(&fill, self->tables.memory);
    pass_32(&fill, self->task.guides.entry_count);
    pass_buffer(&fill, self->spare_bytes ? self->spare.memory : self->state.memory);
    pass_32(&fill, self->spare_bytes > self->spare_bytes_cleared ? self->spare_bytes / 8 : 0);
    return fill;
}

uint64_t shard_groups_for(const shard *self, uint64_t row_count) {
    return MIN(divide_up(row_count, self->plan.group_rows), self->plan.groups);
}

void shard_took_rows(shard *self, uint64_t count) {
    self->spare_bytes_cleared = self->spare_bytes;
    self->state_rows += count;
    self->rows_pending += count;
    self->rows_taken += count;
}

clhist_status shard_settle(shard *self) {
    const launcher *runner = launcher_for(self, &self->plan);
    return runner->settle ? runner->settle(self) : CLHIST_OK;
}

static clhist_status launch_all(shard *self, const rows *piece) {
    for (uint64_t first = 0; first < piece->count;) {
        rows part = rows_slice(piece, first, MIN(piece->count - first, self->plan.launch_rows));
        TRY(shard_prepare(self, &part, true));
        part.count = MIN(part.count, self->plan.launch_rows);
        uint64_t before = self->rows_taken;
        clhist_status status = launcher_for(self, &self->plan)->launch(self, &part);
        first += self->rows_taken - before;
        if (status == CLHIST_ERROR_MEMORY && self->rows_taken == before &&
            part.count > FEWEST_LAUNCH_ROWS)
            self->plan.launch_rows = power_of_two_below(part.count - 1);
        else
            TRY(status);
    }
    return CLHIST_OK;
}

static clhist_status fill_piece(void *state, const rows *piece) {
    shard *self = state;
    double start = seconds_now();
    if (self->plan.exact_sums)
        TRY(cover_terms(self, piece));
    TRY(launch_all(self, piece));
    if (self->device->profile) {
        TRY(shard_wait(self));
        self->times.kernel_seconds += seconds_now() - start;
    }
    return CLHIST_OK;
}

clhist_status shard_fill(shard *self, const rows *batch) {
    consumer user = {fill_piece, self};
    clhist_status status = stream_rows(self->device, batch, &user);
    self->times.upload_seconds += user.upload_seconds;
    return status;
}

clhist_status shard_wait(shard *self) {
    return CL_CALL(Finish, self->device->queue);
}

void shard_reset(shard *self) {
    self->is_cleared = false;
    self->tables_in_use = self->unfolded_rows = 0;
    self->rows_pending = self->rows_taken = 0;
    self->times = (clhist_profile){0};
    store_free(&self->held);
    store_init(&self->held, self->task.shape);
}

uint64_t shard_rows_taken(const shard *self) {
    return self->rows_taken;
}

bool shard_is_empty(const shard *self) {
    return self->rows_pending == 0;
}

void shard_add_profile(const shard *self, bool is_latest, clhist_profile *profile) {
    if (self->rows_taken)
        append_text(profile->device, sizeof profile->device, "%s%s",
                    profile->device[0] ? " + " : "", self->device->traits.info.name);
    profile->build_seconds += self->times.build_seconds;
    profile->upload_seconds += self->times.upload_seconds;
    profile->kernel_seconds += self->times.kernel_seconds;
    profile->download_seconds += self->times.download_seconds;
    if (!is_latest)
        return;
    snprintf(profile->method, sizeof profile->method, "%s", self->plan.strategy->name);
    plan_describe(&self->task, &self->plan, profile->plan, sizeof profile->plan);
}
