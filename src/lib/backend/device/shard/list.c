/* Turning a hash table into a list, on the device. See cl/results/list_cells.cl. */
#include "backend/device/shard/state.h"
#include "backend/device/strategies/radix_sort.h"
#include "core/error.h"
#include "core/util.h"

enum {
    LIST_SLOTS,
    GATHER_CELLS,
    FIRST_SORT_KERNEL,
    TILES_PER_GROUP = 2
};

/* Everything starts zeroed, and is freed at the end. */
typedef struct listing {
    kernel_set program;
    uint64_t sizes[SORT_SIZES], group;
    device_buffer buffers[SORT_BUFFERS], list;
} listing;

void shard_adopt_list(shard *self, device_buffer list, uint64_t cells) {
    buffer_free(self->queue, &self->state);
    self->state = list;
    self->state_cells = self->filled_cells = cells;
    self->is_list = true;
}

static clhist_status create_kernels(shard *self, listing *job) {
    static const char *const kernels[] = {"list_slots", "gather_cells", SORT_KERNELS, NULL};
    static const char *const size_names[] = {SORT_SIZE_NAMES};
    const tuning *tuned = shard_tuning(self);
    kernel_request request = {.may_build = true};
    job->sizes[SORT_HAS_ORIGINS] = true;
    job->program.smaller_group = tuned->group;
    do {
        job->group = size_sort(tuned, job->program.smaller_group, tuned->local_bytes, job->sizes);
        spec_for_results(self->task.traits, SORT_FILES " results/list_cells.cl", kernels,
                         job->group, &request.spec);
        for (int s = 0; s < SORT_SIZES; s++)
            spec_define(&request.spec, size_names[s], job->sizes[s]);
        TRY(kernels_create(&self->device->programs, &request, &job->program));
    } while (job->program.smaller_group);
    return CLHIST_OK;
}

static clhist_status make_list(shard *self, listing *job, uint64_t *cells) {
    TRY(create_kernels(self, job));
    key_sorter sorter = {self->queue, job->program.kernels + FIRST_SORT_KERNEL, job->sizes,
                         job->group, job->buffers};
    /* The cell of key 0 is not among the filled slots. */
    TRY(sorter_open(&sorter, self->filled_cells + 1));
    kernel_call list = {job->program.kernels[LIST_SLOTS]};
    pass_buffer(&list, &self->state);
    pass_32(&list, self->layout.words);
    pass_32(&list, self->state_cells - 1);
    pass_key_list(&list, &sorter);
    uint64_t group_slots = TILES_PER_GROUP * job->group * job->sizes[SORT_KEYS_PER_ITEM];
    TRY(call_run(&list, self->queue, divide_up(self->state_cells, group_slots), job->group));
    TRY(sort_by_all_bits(&sorter, shard_key_type(self), cells));
    if (*cells + 1 < self->filled_cells || *cells > self->filled_cells + 1)
        return FAIL(CLHIST_ERROR_DEVICE, "the kernels on %s lost cells; use another device",
                    self->task.traits->info.name);
    TRY(buffer_reserve(self->queue, &job->list, state_bytes(self, *cells)));
    kernel_call gather = {job->program.kernels[GATHER_CELLS]};
    pass_spans(&gather, &sorter);
    pass_buffer(&gather, &self->state);
    pass_32(&gather, self->layout.words);
    pass_buffer(&gather, &job->list);
    return run_on_spans(&gather, &sorter);
}

/* No program can be built while another is being tested, which is what a second queue is for. */
static bool is_worth_listing(const shard *self) {
    uint64_t fewest = shard_tuning(self)->listed_slots;
    return self->task.shape->sparse && self->is_cleared && !self->is_list && fewest &&
           self->state_cells >= fewest && self->queue == &self->device->queue;
}

clhist_status shard_list_cells(shard *self) {
    if (!is_worth_listing(self))
        return CLHIST_OK;
    listing job = {0};
    uint64_t cells = 0;
    clhist_status status = make_list(self, &job, &cells);
    if (status == CLHIST_OK)
        shard_adopt_list(self, job.list, cells);
    else
        buffer_free(self->queue, &job.list);
    for (int b = 0; b < SORT_BUFFERS; b++)
        buffer_free(self->queue, &job.buffers[b]);
    kernels_release(self->queue->link, &job.program);
    return status == CLHIST_ERROR_MEMORY ? CLHIST_OK : status;
}
