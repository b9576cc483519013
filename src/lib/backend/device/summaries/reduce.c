/* Reductions on a device. See cl/summaries/reduce.cl. */
#include "backend/device/summaries/reduce.h"

#include <stdlib.h>

#include "backend/device/cache/costs.h"
#include "backend/device/memory/stream.h"
#include "backend/device/process.h"
#include "backend/device/program/call.h"
#include "core/error.h"
#include "core/summary.h"
#include "core/util.h"

enum {
    LARGEST_GROUP = 256,
    MOST_OUTPUTS = 1 << 18,
    VALUES_PER_PIVOT = 4096,
    LEAST_ROOM = 1 << 16,
    VALUE_COST = 16 /* in reads of a float32, on a GPU whose fp64 is slow */
};

/* A part of the array, and where its outputs lie among all of them. */
typedef struct subarray {
    device *owner;
    reduction job;
    moments *totals;
    loop_nest places; /* the kept loops, with strides in outputs */
    uint64_t room;    /* the most bytes of host memory that go to the device at once */
    bool is_merged;
} subarray;

typedef struct launch_shape {
    uint64_t group, unroll, team, parts;
    uint64_t length, piece_length, pieces;
    int64_t stride;
} launch_shape;

static kernel_loops innermost_first(const loop_nest *loops, uint32_t depth) {
    kernel_loops turned = {.depth = depth};
    for (uint32_t d = 0; d < depth; d++) {
        turned.lengths[d] = loops->lengths[depth - 1 - d];
        turned.strides[d] = loops->strides[depth - 1 - d];
    }
    return turned;
}

static launch_shape shape_launch(const device *self, const reduction *job, uint64_t most_group) {
    const tuning *tuned = &self->link.traits.tuned;
    const loop_nest *reduced = &job->reduced;
    uint64_t fitting = power_of_two_below(tuned->local_bytes / sizeof(moments));
    launch_shape shape = {.group = CLAMP(fitting, 1, MIN(most_group, LARGEST_GROUP)),
                          .length = reduced->lengths[reduced->depth - 1],
                          .stride = reduced->strides[reduced->depth - 1]};
    /* Neighbouring work-items should read neighbouring values: along a line, or across lines. */
    bool is_packed = shape.stride == (int64_t)clhist_type_size(job->origin.type);
    bool goes_along = shape.length >= 2 * shape.group && (is_packed || job->kept.count < 32);
    shape.team = goes_along ? shape.group : 1;
    uint64_t items = tuned->units * shape.group * 4;
    uint64_t parts = divide_up(items, shape.team * job->kept.count);
    /* The sums take so many registers that few groups run at once, so each loads more. */
    shape.unroll = tuned->unroll * (tuned->cpu_like || tuned->compact || !goes_along ? 1 : 2);
    uint64_t step = shape.team * tuned->width * MAX(shape.unroll, 2);
    uint64_t pieces_in_line = divide_up(parts, reduced->count / shape.length);
    shape.piece_length =
        round_up(MIN(divide_up(shape.length, pieces_in_line), shape.team * VALUES_PER_PIVOT), step);
    shape.pieces = divide_up(shape.length, shape.piece_length) * (reduced->count / shape.length);
    shape.parts = MIN(parts, shape.pieces);
    return shape;
}

static layout layout_of_lines(const reduction *job, int64_t offset, const tuning *tuned) {
    const loop_nest *reduced = &job->reduced;
    /* A misaligned start of any line shows in the union of these bits. */
    for (uint32_t d = 0; d < job->kept.depth; d++)
        offset |= job->kept.lengths[d] > 1 ? job->kept.strides[d] : 0;
    for (uint32_t d = 0; d + 1 < reduced->depth; d++)
        offset |= reduced->strides[d];
    return layout_of(job->origin.type, offset, reduced->strides[reduced->depth - 1], tuned);
}

static clhist_status run_kernel(const subarray *part, driver_kernel *kernel, const column *origin,
                                const launch_shape *shape, double scale, moments *results) {
    device *self = part->owner;
    const reduction *job = &part->job;
    uint64_t tasks = job->kept.count * shape->parts;
    TRY(buffer_reserve(&self->queue, &self->summaries, tasks * sizeof *results));
    kernel_loops kept = innermost_first(&job->kept, job->kept.depth);
    kernel_loops lines = innermost_first(&job->reduced, job->reduced.depth - 1);
    kernel_call reduce = {kernel};
    pass_memory(&reduce, origin->base);
    pass_64(&reduce, (uint64_t)origin->offset);
    pass_bytes(&reduce, &kept, sizeof kept);
    pass_bytes(&reduce, &lines, sizeof lines);
    pass_64(&reduce, shape->length);
    pass_64(&reduce, (uint64_t)shape->stride);
    pass_32(&reduce, shape->piece_length);
    pass_64(&reduce, shape->pieces);
    pass_32(&reduce, job->kept.count);
    pass_32(&reduce, shape->parts);
    pass_bytes(&reduce, &scale, sizeof scale);
    pass_buffer(&reduce, &self->summaries);
    TRY(call_run(&reduce, &self->queue, divide_up(tasks * shape->team, shape->group),
                 shape->group));
    return buffer_read(&self->queue, &self->summaries, 0, tasks * sizeof *results, results);
}

/* Runs the kernel, and again for each scale that some result turns out to need. */
static clhist_status run_at_scales(const subarray *part, driver_kernel *kernel,
                                   const column *origin, const launch_shape *shape,
                                   moments *results) {
    clhist_type type = part->job.origin.type;
    uint64_t count = part->job.kept.count * shape->parts;
    moments *scaled = results + count;
    TRY(run_kernel(part, kernel, origin, shape, 1, results));
    for (int is_large = 0; is_large <= 1 && type == CLHIST_F64; is_large++) {
        bool has_run = false;
        for (uint64_t i = 0; i < count; i++) {
            double scale = moments_scale(&results[i], type);
            if (is_large ? scale >= 1 : scale <= 1)
                continue;
            if (!has_run)
                TRY(run_kernel(part, kernel, origin, shape, scale, scaled));
            has_run = true;
            results[i] = scaled[i];
        }
    }
    return CLHIST_OK;
}

static clhist_status merge_results(subarray *part, moments *results, uint64_t parts) {
    const reduction *job = &part->job;
    clhist_type wide = type_widened(job->origin.type);
    clhist_type loaded = type_as_loaded(job->origin.type);
    uint64_t seen = 0;
    part->is_merged = true;
    for (uint64_t i = 0; i < parts * job->kept.count; i++) {
        moments *found = &results[i];
        seen += found->count + found->missing;
        found->min_key = key_of_scalar(scalar_of_key(found->min_key, loaded), wide);
        found->max_key = key_of_scalar(scalar_of_key(found->max_key, loaded), wide);
        moments_merge(part->totals + loop_nest_offset(&part->places, i % job->kept.count), found,
                      wide);
    }
    if (seen == job->kept.count * job->reduced.count)
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_DEVICE, "the reduction on %s lost values; use another device",
                part->owner->link.traits.info.name);
}

static clhist_status create_kernel(const subarray *part, const column *origin, kernel_set *program,
                                   launch_shape *shape) {
    device *self = part->owner;
    const tuning *tuned = &self->link.traits.tuned;
    batch_form form = {{origin->type}, {layout_of_lines(&part->job, origin->offset, tuned)}};
    kernel_request request = {.may_build = true, .job = job_of_reduction(origin->type)};
    program->smaller_group = tuned->group;
    do {
        *shape = shape_launch(self, &part->job, program->smaller_group);
        spec_for_columns(&self->link.traits, &form, "summaries/reduce.cl",
                         (kernel_spec){"reduce_array", shape->group}, shape->unroll, &request.spec);
        spec_define(&request.spec, "TEAM", shape->team);
        TRY(kernels_create(&self->programs, &request, program));
    } while (program->smaller_group);
    return CLHIST_OK;
}

static clhist_status reduce_resident(subarray *part, const column *origin) {
    device *self = part->owner;
    kernel_set program;
    launch_shape shape;
    TRY(create_kernel(part, origin, &program, &shape));
    moments *results = calloc(2 * part->job.kept.count * shape.parts, sizeof *results);
    pthread_mutex_lock(&self->summary_lock);
    clhist_status status = results
                               ? run_at_scales(part, program.kernels[0], origin, &shape, results)
                               : OUT_OF_MEMORY("the summaries");
    pthread_mutex_unlock(&self->summary_lock);
    if (status == CLHIST_OK)
        status = merge_results(part, results, shape.parts);
    free(results);
    kernels_release(&self->link, &program);
    return status;
}

/* `piece` holds the bytes of the subarray's extent. */
static clhist_status reduce_bytes(void *state, const rows *piece) {
    subarray *part = state;
    extent bytes = reduction_extent(&part->job);
    if (piece->count != (uint64_t)(bytes.end - bytes.begin))
        return FAIL(CLHIST_ERROR_MEMORY, "%s has no room for a part of the array",
                    part->owner->link.traits.info.name);
    column origin = part->job.origin;
    origin.base = piece->columns[0].base;
    origin.memory = piece->columns[0].memory;
    origin.offset += piece->columns[0].offset - bytes.begin;
    return reduce_resident(part, &origin);
}

static clhist_status reduce_whole_subarray(subarray *part) {
    if (column_is_on_device(&part->job.origin))
        return reduce_resident(part, &part->job.origin);
    extent bytes = reduction_extent(&part->job);
    rows as_bytes = {.count = (uint64_t)(bytes.end - bytes.begin),
                     .columns = {{part->job.origin.base, bytes.begin, 1, CLHIST_U8}}};
    return stream_rows(&part->owner->uploads, &as_bytes,
                       &(consumer){&part->owner->queue, reduce_bytes, part});
}

/* ---- Cutting the array into subarrays that a launch can take ---- */

static void drop_outer_loop(loop_nest *loops) {
    loops->depth--;
    memmove(loops->lengths, loops->lengths + 1, loops->depth * sizeof *loops->lengths);
    memmove(loops->strides, loops->strides + 1, loops->depth * sizeof *loops->strides);
}

static void shorten_loop(loop_nest *loops, uint32_t d, uint64_t length) {
    loops->lengths[d] = length;
    loops->count = 1;
    for (uint32_t each = 0; each < loops->depth; each++)
        loops->count *= loops->lengths[each];
    while (loops->depth > 1 && loops->lengths[0] == 1)
        drop_outer_loop(loops);
}

/* `length` steps of one loop, from step `first`. */
static subarray cut_subarray(const subarray *whole, bool is_kept, uint32_t d, uint64_t first,
                             uint64_t length) {
    subarray part = *whole;
    loop_nest *loops = is_kept ? &part.job.kept : &part.job.reduced;
    part.job.origin.offset += (int64_t)first * loops->strides[d];
    shorten_loop(loops, d, length);
    if (is_kept) {
        part.totals += (int64_t)first * part.places.strides[d];
        shorten_loop(&part.places, d, length);
    }
    return part;
}

static uint32_t widest_loop(const loop_nest *loops, uint64_t *reach) {
    uint32_t widest = 0;
    *reach = 0;
    for (uint32_t d = 0; d < loops->depth; d++)
        if (loops->lengths[d] > 1 && magnitude(loops->strides[d]) > *reach) {
            *reach = magnitude(loops->strides[d]);
            widest = d;
        }
    return widest;
}

static uint32_t first_long_loop(const loop_nest *loops) {
    uint32_t d = 0;
    while (d + 1 < loops->depth && loops->lengths[d] == 1)
        d++;
    return d;
}

/* Names a loop to halve, unless the subarray is small and shallow enough. */
static bool must_cut(const subarray *part, bool *is_kept, uint32_t *d) {
    const reduction *job = &part->job;
    const tuning *tuned = &part->owner->link.traits.tuned;
    uint64_t most = MIN(MOST_OUTPUTS, tuned->buffer_bytes / sizeof(moments) / 4);
    *d = 0;
    *is_kept = job->kept.depth > KERNEL_LOOPS || job->kept.count > most;
    if (*is_kept || job->reduced.depth > KERNEL_LOOPS)
        return true;
    extent bytes = reduction_extent(job);
    if (column_is_on_device(&job->origin) || (uint64_t)(bytes.end - bytes.begin) <= part->room) {
        *is_kept = job->kept.count > job->reduced.count;
        *d = first_long_loop(*is_kept ? &job->kept : &job->reduced);
        return tuned->watchdog_cost &&
               job->kept.count * job->reduced.count > rows_within_watchdog(tuned, VALUE_COST);
    }
    uint64_t kept_stride, reduced_stride;
    uint32_t kept = widest_loop(&job->kept, &kept_stride);
    uint32_t reduced = widest_loop(&job->reduced, &reduced_stride);
    *is_kept = kept_stride > reduced_stride;
    *d = *is_kept ? kept : reduced;
    return true;
}

static clhist_status reduce_subarray(subarray *whole) {
    bool is_kept;
    uint32_t d;
    while (!must_cut(whole, &is_kept, &d)) {
        clhist_status status = reduce_whole_subarray(whole);
        extent bytes = reduction_extent(&whole->job);
        whole->room = (uint64_t)(bytes.end - bytes.begin) / 2;
        if (status != CLHIST_ERROR_MEMORY || whole->is_merged ||
            column_is_on_device(&whole->job.origin) || whole->room < LEAST_ROOM)
            return status;
    }
    uint64_t length = (is_kept ? &whole->job.kept : &whole->job.reduced)->lengths[d];
    uint64_t half = power_of_two_below(length - 1);
    subarray part = cut_subarray(whole, is_kept, d, 0, half);
    TRY(reduce_subarray(&part));
    part = cut_subarray(whole, is_kept, d, half, length - half);
    return reduce_subarray(&part);
}

clhist_status device_reduce(device *self, const reduction *job, clhist_summary *summaries) {
    TRY(drivers_check_fork());
    if (!self->link.traits.tuned.fp64)
        return FAIL(CLHIST_ERROR_UNSUPPORTED,
                    "%s has no fp64, which reductions need; use another device",
                    self->link.traits.info.name);
    moments *totals = calloc(job->kept.count, sizeof *totals);
    if (!totals)
        return OUT_OF_MEMORY("the summaries");
    subarray whole = {self, *job, totals, job->kept, stream_capacity(&self->link.traits.tuned)};
    int64_t outputs = 1;
    for (uint32_t d = job->kept.depth; d-- > 0; outputs *= (int64_t)job->kept.lengths[d])
        whole.places.strides[d] = outputs;
    clhist_status status = reduce_subarray(&whole);
    for (uint64_t i = 0; i < job->kept.count && status == CLHIST_OK; i++)
        summaries[i] = summary_of_moments(&totals[i], type_widened(job->origin.type));
    free(totals);
    return status;
}
