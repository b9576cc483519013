#include "cli/selftest/bench/workload.h"

#include "cli/options/table.h"
#include "cli/selftest/samples/spacing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool reduces(const workload *load) {
    return load->current.value[VARY_WORK] == WORK_REDUCE;
}

static void free_problem(workload *load) {
    problem_free(&load->task);
    load->task = (problem){0};
    for (uint32_t axis = 0; axis < CLHIST_MAX_RANK; axis++) {
        free(load->given[axis].edges);
        load->given[axis] = (edge_list){0};
    }
    load->tried = load->ready = false;
}

static uint64_t largest_prime_factor(uint64_t number) {
    for (uint64_t factor = 2; factor * factor <= number; factor++)
        while (number % factor == 0 && number > factor)
            number /= factor;
    return number;
}

/* Shares the rows' prime factors among the axes, so that the array is nearly a cube. */
static array_view view_of(const sample_set *samples, uint32_t rank) {
    array_view view = {.rank = rank};
    for (uint32_t axis = 0; axis < rank; axis++)
        view.shape[axis] = 1;
    for (uint64_t left = samples->recipe.rows; left > 1;) {
        uint32_t shortest = 0;
        for (uint32_t axis = 1; axis < rank; axis++)
            if (view.shape[axis] < view.shape[shortest])
                shortest = axis;
        uint64_t factor = largest_prime_factor(left);
        view.shape[shortest] *= factor;
        left /= factor;
    }
    int64_t stride = samples->columns[0].stride;
    for (uint32_t i = 0; i < rank; i++) {
        uint32_t axis = samples->recipe.layout == LAYOUT_COLUMNS ? i : rank - 1 - i;
        view.strides[axis] = stride;
        stride *= (int64_t)view.shape[axis];
    }
    return view;
}

static void state_problem(workload *load) {
    const uint64_t *value = load->current.value;
    problem *task = &load->task;
    uint32_t rank = (uint32_t)value[VARY_DIMS];
    if (reduces(load)) {
        uint64_t axis = value[VARY_AXIS];
        task->view = view_of(&load->samples, rank);
        task->reduced_axes = axis == CLHIST_ALL_AXES ? CLHIST_ALL_AXES : UINT32_C(1) << axis;
        return;
    }
    for (uint32_t axis = 0; axis < rank; axis++)
        load->axes[axis] = (clhist_axis){.bins = value[VARY_BINS], .lo = NAN, .hi = NAN};
    task->finds_ranges = value[VARY_EDGES] == EDGES_AUTOMATIC;
    task->wanted = (clhist_histogram_options){.size = sizeof task->wanted,
                                              .rank = rank,
                                              .axes = load->axes,
                                              .weighted = value[VARY_WEIGHTING] != WEIGHTING_NONE,
                                              .exact = value[VARY_WEIGHTING] == WEIGHTING_EXACT,
                                              .sparse = value[VARY_WORK] == WORK_SPARSE};
}

bool workload_select(workload *load, const bench_case *next, const cli_options *options) {
    const uint64_t *value = next->value;
    bool weighted = value[VARY_WEIGHTING] > WEIGHTING_NONE;
    bool same = load->current.started && weighted == load->samples.recipe.weighted;
    for (variable i = 0; i < VARY_WEIGHTING; i++)
        same &= value[i] == load->current.value[i];
    free_problem(load);
    load->current = *next;
    if (!same) {
        sample_recipe recipe = {.type = (clhist_type)value[VARY_TYPE],
                                .rank = reduces(load) ? 1 : (uint32_t)value[VARY_DIMS],
                                .rows = value[VARY_ROWS],
                                .layout = (sample_layout)value[VARY_LAYOUT],
                                .distribution = (sample_distribution)value[VARY_DISTRIBUTION],
                                .weighted = weighted,
                                .seed = options->seed,
                                .threads = (uint32_t)options->threads};
        samples_free(&load->samples);
        load->samples = samples_plan(&recipe);
        load->has_samples = false;
    }
    state_problem(load);
    return same;
}

static void describe_reduction(const workload *load, record_fields *fields) {
    const array_view *view = &load->task.view;
    for (uint32_t axis = 0; axis < view->rank; axis++) {
        const char *separator = axis > 0 ? "x" : "";
        text_append(fields->text[FIELD_SHAPE], FIELD_SIZE, "%s%" PRIu64, separator,
                    view->shape[axis]);
        text_append(fields->text[FIELD_STRIDES], FIELD_SIZE, "%s%" PRId64, separator,
                    view->strides[axis]);
    }
    if (load->task.reduced_axes == CLHIST_ALL_AXES)
        record_set(fields, FIELD_AXIS, "all");
    else
        record_set(fields, FIELD_AXIS, "%" PRIu64, load->current.value[VARY_AXIS]);
}

static void describe_histogram(const workload *load, record_fields *fields) {
    const uint64_t *value = load->current.value;
    record_set(fields, FIELD_SHAPE, "%" PRIu64 "x%" PRIu64, value[VARY_ROWS], value[VARY_DIMS]);
    record_set(fields, FIELD_STRIDES, "%" PRId64, load->samples.columns[0].stride);
    if (value[VARY_LAYOUT] != LAYOUT_COLUMNS)
        text_append(fields->text[FIELD_STRIDES], FIELD_SIZE, "x%zu",
                    clhist_type_size(load->samples.recipe.type));
    record_set(fields, FIELD_BINS, "%" PRIu64, value[VARY_BINS]);
    record_set(fields, FIELD_EDGES, "%s", edge_kind_names[value[VARY_EDGES] - 1]);
    record_set(fields, FIELD_WEIGHTING, "%s", weighting_names[value[VARY_WEIGHTING] - 1]);
}

void workload_describe(const workload *load, record_fields *fields) {
    const uint64_t *value = load->current.value;
    const sample_recipe *recipe = &load->samples.recipe;
    for (field column = 0; column < FIELD_COUNT; column++)
        fields->text[column][0] = '\0';
    record_set(fields, FIELD_WORK, "%s", work_names[value[VARY_WORK] - 1]);
    record_set(fields, FIELD_TYPE, "%s", clhist_type_name(recipe->type));
    record_set(fields, FIELD_DIMS, "%" PRIu64, value[VARY_DIMS]);
    record_set(fields, FIELD_ROWS, "%" PRIu64, recipe->rows);
    record_set(fields, FIELD_LAYOUT, "%s", layout_names[recipe->layout - 1]);
    record_set(fields, FIELD_DISTRIBUTION, "%s", distribution_names[recipe->distribution - 1]);
    record_set(fields, FIELD_SEED, "%" PRIu64, recipe->seed);
    if (recipe->threads)
        record_set(fields, FIELD_THREADS, "%u", recipe->threads);
    if (reduces(load))
        describe_reduction(load, fields);
    else
        describe_histogram(load, fields);
}

double workload_bytes(const workload *load) {
    const sample_recipe *recipe = &load->samples.recipe;
    size_t bytes = 0;
    for (uint32_t column = 0; column < recipe->rank + recipe->weighted; column++)
        bytes += clhist_type_size(load->samples.columns[column].type);
    return (double)bytes * (double)recipe->rows;
}

static bool settle_axes(workload *load, failure *error) {
    uint64_t kind = load->current.value[VARY_EDGES];
    bool explicit = kind == EDGES_GIVEN || kind == EDGES_IRREGULAR;
    if (!library_ok(placed_ranges(&(placed_samples){&load->samples}, load->task.ranges), error))
        return false;
    for (uint32_t axis = 0; axis < load->task.wanted.rank; axis++)
        if (!library_ok(clhist_axis_fit(&load->axes[axis], &load->task.ranges[axis]), error) ||
            (explicit &&
             !spacing_make_explicit(&load->axes[axis], kind == EDGES_IRREGULAR,
                                    load->samples.recipe.seed + axis, &load->given[axis], error)))
            return false;
    return true;
}

static bool prepare(workload *load, failure *error) {
    uint64_t rows = load->samples.recipe.rows;
    if (!problem_check_size(&load->task, rows, error))
        return false;
    if (!load->has_samples && !samples_generate(&load->samples, error)) {
        samples_free(&load->samples);
        return false;
    }
    load->has_samples = true;
    return problem_check_size(&load->task, rows, error) && /* again, now that the samples are in */
           (reduces(load) || settle_axes(load, error)) &&
           problem_solve(&load->task, &load->samples, error);
}

bool workload_prepare(workload *load, failure *error) {
    if (!load->tried)
        load->ready = prepare(load, &load->obstacle);
    load->tried = true;
    if (!load->ready)
        *error = load->obstacle;
    return load->ready;
}

void workload_free(workload *load) {
    free_problem(load);
    samples_free(&load->samples);
}
