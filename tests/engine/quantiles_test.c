/* Exact quantiles on every back end, against values that are sorted as long doubles. */
#include <math.h>
#include <stdlib.h>

#include "engine/arithmetic.h"
#include "engine/host_context.h"
#include "engine/scenario.h"
#include "engine/spy.h"
#include "support/suite.h"

#define WANTED(...) ((clhist_quantiles_options){sizeof(clhist_quantiles_options), __VA_ARGS__})
#define ROWS(...) ((clhist_quantiles_batch){sizeof(clhist_quantiles_batch), __VA_ARGS__})

enum {
    MOST_RANKS = 40,
    MOST_GROUPS = 7
};

typedef enum data_kind {
    ANY_BITS,
    ORDINARY,
    TIED,
    CONSTANT,
    RISING,
    LAST_BITS,
    DATA_KINDS
} data_kind;

/* The columns lie in one block, so that one copy takes them to a device. */
typedef struct trial {
    clhist_quantiles_options wanted;
    clhist_quantiles_batch batch;
    uint64_t ranks[MOST_RANKS];
    char *memory;
    size_t bytes;
} trial;

static void write_sample(uint64_t *random, data_kind kind, clhist_type type, uint64_t row,
                         char *address) {
    static const double ties[] = {-INFINITY, -3, -0.0, 0, 1, 1, 1, 100, INFINITY, NAN};
    uint64_t bits = random_bits(random);
    if (kind == ANY_BITS)
        memcpy(address, &bits, clhist_type_size(type));
    else if (kind == ORDINARY)
        store_value(address, type, 200 * random_unit(random) - 70, 0);
    else if (kind == TIED)
        store_value(address, type, ties[bits % COUNT_OF(ties)], 0);
    else
        store_value(address, type, kind == RISING ? (double)row / 7 : 5,
                    kind == LAST_BITS ? (int)(bits % 9) : 0);
}

typedef struct trial_form {
    clhist_type type;
    bool has_flags, has_groups, has_runs, has_many_ranks, is_strided;
} trial_form;

static void trial_create(uint64_t *random, trial_form form, data_kind kind, uint64_t count,
                         trial *made) {
    uint64_t groups = form.has_groups || form.has_runs ? MOST_GROUPS : 1;
    size_t stride = clhist_type_size(form.type) * (form.is_strided ? 3 : 1);
    size_t room = round_up(count + 1, 256);
    *made = (trial){WANTED(form.type, form.has_many_ranks ? MOST_RANKS : 3, .groups = groups),
                    ROWS(count), .bytes = room * (stride + 3)};
    made->wanted.ranks = made->ranks;
    for (uint64_t i = 0; i < made->wanted.count; i++)
        made->ranks[i] = random_below(random, count / groups + 2);
    char *flags = made->memory = allocate(made->bytes, 1);
    for (uint64_t r = 0; r < count; r++) {
        flags[r] = (char)random_below(random, 5);
        flags[room + r] = (char)(random_below(random, 5) == 0);
        flags[2 * room + r] = (char)(random_below(random, MOST_GROUPS + 2) - 1);
        write_sample(random, kind, form.type, r, flags + 3 * room + r * stride);
    }
    made->batch.samples = (clhist_column){flags + 3 * room, form.type, (int64_t)stride};
    if (form.has_flags) {
        made->batch.mask = (clhist_column){flags, CLHIST_U8};
        made->batch.absent = (clhist_column){flags + room, CLHIST_BOOL};
    }
    if (form.has_groups)
        made->batch.groups = (clhist_column){flags + 2 * room, CLHIST_I8};
    else if (form.has_runs)
        made->batch.group_run = kind % 2 ? 1 : count / groups + 1;
}

static int compare_samples(const void *a, const void *b) {
    long double first = *(const long double *)a, second = *(const long double *)b;
    return (first > second) - (first < second);
}

static int byte_at(clhist_column flags, uint64_t row, int if_unused) {
    return flags.type ? ((const int8_t *)flags.data)[row] : if_unused;
}

static uint64_t sort_group(const trial *made, int group, long double *sorted) {
    const clhist_quantiles_batch *batch = &made->batch;
    uint64_t count = 0;
    for (uint64_t r = 0; r < batch->rows; r++) {
        int turn = batch->group_run ? (int)(r / batch->group_run % made->wanted.groups) : 0;
        scalar value;
        scalars_load((const char *)batch->samples.data + r * batch->samples.stride, 0, 1,
                     batch->samples.type, &value);
        sorted[count] = sample_at(&value, type_widened(batch->samples.type));
        count += byte_at(batch->mask, r, 1) && !byte_at(batch->absent, r, 0) &&
                 byte_at(batch->groups, r, turn) == group && !isnan(sorted[count]);
    }
    qsort(sorted, count, sizeof *sorted, compare_samples);
    return count;
}

/* It destroys the search. */
static bool agrees_with_sorting(const trial *made, clhist_quantiles *search) {
    clhist_quantile found[MOST_GROUPS * MOST_RANKS];
    bool agrees = has_status(clhist_quantiles_read(search, found, COUNT_OF(found)), CLHIST_OK);
    long double *sorted = allocate(made->batch.rows + 1, sizeof *sorted);
    for (uint64_t group = 0; agrees && group < made->wanted.groups; group++) {
        uint64_t count = sort_group(made, (int)group, sorted);
        for (uint64_t i = 0; i < made->wanted.count; i++) {
            const clhist_quantile *one = &found[group * made->wanted.count + i];
            agrees &= one->count == count &&
                      (count ? sample_at(&one->lower, type_widened(made->wanted.type)) ==
                                   sorted[MIN(made->ranks[i], count - 1)]
                             : isnan(one->value));
        }
    }
    if (!agrees)
        printf("\n%s, %d rows\n", clhist_type_name(made->wanted.type), (int)made->batch.rows);
    free(sorted);
    clhist_quantiles_destroy(search);
    return agrees;
}

static clhist_quantiles *create_search(clhist_context *context, clhist_quantiles_options wanted) {
    clhist_quantiles *search;
    ASSERT_OK(clhist_quantiles_create(context, &wanted, &search));
    return search;
}

static clhist_status add_from_copy(clhist_quantiles *search, const trial *made, void *copy) {
    clhist_quantiles_batch moved = made->batch;
    clhist_cl_quantiles_batch remote = {sizeof remote, moved.rows, .group_run = moved.group_run};
    clhist_column *from[] = {&moved.samples, &moved.mask, &moved.absent, &moved.groups};
    clhist_cl_column *to[] = {&remote.samples, &remote.mask, &remote.absent, &remote.groups};
    for (size_t c = 0; c < COUNT_OF(from); c++) {
        uint64_t offset =
            from[c]->type ? (uint64_t)((const char *)from[c]->data - made->memory) : 0;
        *to[c] = (clhist_cl_column){copy, offset, from[c]->type, from[c]->stride};
        from[c]->data = (char *)copy + offset;
    }
    return tests_use_cuda() ? clhist_cuda_quantiles_add(search, &moved, NULL)
                            : clhist_cl_quantiles_add(search, &remote);
}

static void check_trial(clhist_context *context, const trial *made, bool is_on_device) {
    clhist_quantiles *search = create_search(context, made->wanted);
    if (is_on_device) {
        void *copy = copy_on_device(context, made->memory, made->bytes);
        for (bool is_done = false; !is_done;) {
            ASSERT_OK(add_from_copy(search, made, copy));
            ASSERT_OK(clhist_quantiles_end_pass(search, &is_done));
        }
        release_on_device(context, copy);
    } else {
        ASSERT_OK(clhist_quantiles_find(search, &made->batch));
    }
    CU_ASSERT(agrees_with_sorting(made, search));
}

static trial_form random_form(uint64_t *random, clhist_type type) {
    uint64_t bits = random_bits(random);
    return (trial_form){type, bits & 1, (bits & 6) == 2, (bits & 6) == 4, bits & 8, bits & 16};
}

static void every_type_on_the_host_and_in_serial_c(void) {
    uint64_t random = test_seed();
    for (uint64_t turn = 0; turn < test_trials(2) * DATA_KINDS; turn++)
        for (clhist_type type = CLHIST_F32; clhist_type_size(type); type++) {
            static const uint64_t sizes[] = {0, 1, 2, 300, 3000, 3000, 9000, 9000, 140000};
            uint64_t count = sizes[random_below(&random, COUNT_OF(sizes))];
            trial made;
            trial_create(&random, random_form(&random, type), turn % DATA_KINDS, count, &made);
            made.wanted.counters = random_below(&random, 2) << random_below(&random, 14);
            check_trial(host_context((int)random_below(&random, INSTRUCTION_SETS)), &made, false);
            if (count < 10000)
                check_trial(NULL, &made, false);
            free(made.memory);
        }
}

static void try_on_device(uint64_t *random, test_mode mode, trial_form form) {
    for (data_kind kind = 0; kind < DATA_KINDS; kind++) {
        trial made;
        trial_create(random, form, kind, test_rows(kind == CONSTANT ? 5 : 70001), &made);
        clhist_context *context = test_context(mode);
        check_trial(context, &made, kind % 3 && clhist_context_device_count(context));
        free(made.memory);
    }
}

/* Each form is a program, so only a thorough run has every type. */
static void on_a_device(void) {
    uint64_t random = test_seed();
    try_on_device(&random, AS_SHIPPED, (trial_form){CLHIST_F32});
    try_on_device(&random, AS_GPU, (trial_form){CLHIST_F64});
    try_on_device(&random, AS_WEAK_GPU, (trial_form){CLHIST_I64, true, .is_strided = true});
    try_on_device(&random, AS_GPU, (trial_form){CLHIST_F16, true, .has_groups = true});
    try_on_device(&random, AS_IT_IS, (trial_form){CLHIST_F64, .has_many_ranks = true});
    try_on_device(&random, AS_IT_IS, (trial_form){CLHIST_I16, .has_runs = true});
    for (clhist_type type = CLHIST_F32; is_thorough() && clhist_type_size(type); type++)
        try_on_device(&random, type % TEST_MODES, random_form(&random, type));
}

static void hand_over(clhist_quantiles *from, clhist_quantiles *to, bool replaces) {
    uint64_t size;
    ASSERT_OK(clhist_quantiles_export_pass(from, NULL, 0, &size));
    char *bytes = allocate(size, 1);
    ASSERT_OK(clhist_quantiles_export_pass(from, bytes, size, &size));
    ASSERT_FAILS(clhist_quantiles_import_pass(to, bytes, size - 1, replaces), CLHIST_ERROR_ARGUMENT,
                 "same pass");
    ASSERT_OK(clhist_quantiles_import_pass(to, bytes, size, replaces));
    free(bytes);
}

static void processes_share_the_rows(void) {
    uint64_t random = test_seed();
    for (data_kind kind = 0; kind < DATA_KINDS; kind++) {
        trial made;
        trial_create(&random, (trial_form){CLHIST_F64}, kind, test_rows(9000), &made);
        made.wanted.counters = 256;
        clhist_quantiles *searches[] = {create_search(host_context(0), made.wanted),
                                        create_search(NULL, made.wanted),
                                        create_search(test_context(AS_GPU), made.wanted)};
        for (bool is_done = false; !is_done;) {
            for (uint64_t i = 0; i < COUNT_OF(searches); i++) {
                uint64_t first = made.batch.rows * i / 3, end = made.batch.rows * (i + 1) / 3;
                const double *samples = made.batch.samples.data;
                ASSERT_OK(clhist_quantiles_add(searches[i],
                                               &ROWS(end - first, {samples + first, CLHIST_F64})));
                if (i > 0)
                    hand_over(searches[i], searches[0], false);
            }
            for (uint64_t i = COUNT_OF(searches); i-- > 0;) {
                if (i > 0)
                    hand_over(searches[0], searches[i], true);
                ASSERT_OK(clhist_quantiles_end_pass(searches[i], &is_done));
            }
        }
        for (uint64_t i = 0; i < COUNT_OF(searches); i++)
            CU_ASSERT(agrees_with_sorting(&made, searches[i]));
        free(made.memory);
    }
}

static clhist_quantile quantile_of(clhist_type type, clhist_column samples, uint64_t count,
                                   double fraction) {
    clhist_quantiles *search = create_search(host_context(0), WANTED(type, 1, &fraction));
    clhist_quantile found;
    ASSERT_OK(clhist_quantiles_find(search, &ROWS(count, samples)));
    ASSERT_OK(clhist_quantiles_read(search, &found, 1));
    clhist_quantiles_destroy(search);
    return found;
}

static void interpolation_at_the_ends_of_the_types(void) {
    clhist_column wide = {(const int64_t[]){INT64_MAX - 1, INT64_MIN + 1}, CLHIST_I64};
    clhist_quantile found = quantile_of(CLHIST_I64, wide, 2, 0.25);
    CU_ASSERT(found.lower.i64 == INT64_MIN + 1 && found.upper.i64 == INT64_MAX - 1);
    CU_ASSERT(found.weight == 0.25 && found.value == -0x1p62);
    CU_ASSERT(quantile_of(CLHIST_F64, wide, 2, 0.75).value == 0x1p62);
    CU_ASSERT(quantile_of(CLHIST_F64, DOUBLES(-1e308, 1e308), 2, 0.5).value == 0);
    CU_ASSERT(quantile_of(CLHIST_F64, DOUBLES(1, INFINITY), 2, 0).value == 1);
    CU_ASSERT(quantile_of(CLHIST_F64, DOUBLES(1, INFINITY), 2, 0.1).value == INFINITY);
    CU_ASSERT(signbit(quantile_of(CLHIST_F64, DOUBLES(0, NAN, -0.0), 3, 0).value));
}

static void misuse_is_refused(void) {
    clhist_quantiles *search;
    const double half = 0.5;
    ASSERT_FAILS(clhist_quantiles_create(NULL, &WANTED(CLHIST_F32, 1, &(double){NAN}), &search),
                 CLHIST_ERROR_ARGUMENT, "from 0 to 1");
    ASSERT_FAILS(clhist_quantiles_create(NULL, &WANTED(CLHIST_F32, 1), &search),
                 CLHIST_ERROR_ARGUMENT, "at least one");
    ASSERT_FAILS(
        clhist_quantiles_create(NULL, &WANTED(CLHIST_F32, 1, &half, .groups = 1 << 29), &search),
        CLHIST_ERROR_TOO_LARGE, "2^28");

    search = create_search(host_context(0), WANTED(CLHIST_U64, 1, &half));
    ASSERT_FAILS(clhist_quantiles_add(search, &ROWS(1, DOUBLES(1))), CLHIST_ERROR_ARGUMENT,
                 "search is of u64");
    ASSERT_FAILS(clhist_quantiles_add(search, &ROWS(1, {&(int8_t){-1}, CLHIST_I8})),
                 CLHIST_ERROR_ARGUMENT, "does not fit");
    clhist_quantiles_destroy(search);

    bool is_done;
    search = create_search(host_context(0), WANTED(CLHIST_F64, 1, &half));
    ASSERT_OK(clhist_quantiles_add(search, &ROWS(3, DOUBLES(1, 2, 3))));
    ASSERT_OK(clhist_quantiles_end_pass(search, &is_done));
    ASSERT_FAILS(clhist_quantiles_read(search, &(clhist_quantile){0}, 1), CLHIST_ERROR_ARGUMENT,
                 "another pass");
    ASSERT_OK(clhist_quantiles_add(search, &ROWS(3, DOUBLES(2, 2, 2))));
    ASSERT_FAILS(clhist_quantiles_end_pass(search, &is_done), CLHIST_ERROR_ARGUMENT, "same rows");
    ASSERT_FAILS(clhist_quantiles_end_pass(search, &is_done), CLHIST_ERROR_STATE, "failed earlier");
    clhist_quantiles_destroy(search);
}

static void each_allocation_fails_in_turn(void) {
    uint64_t random = test_seed();
    trial made;
    trial_create(&random, (trial_form){CLHIST_F32, .has_groups = true}, ORDINARY, 3000, &made);
    made.wanted.type = CLHIST_F64;
    clhist_context *contexts[] = {NULL, host_context(0)};
    for (size_t c = 0; c < COUNT_OF(contexts); c++) {
        uint64_t turn = 1;
        for (clhist_status status = CLHIST_ERROR_MEMORY; status != CLHIST_OK; turn++) {
            clhist_quantiles *search;
            spy.failing_call[FAULT_IN_ALLOCATION] = spy.calls[FAULT_IN_ALLOCATION] + turn;
            status = clhist_quantiles_create(contexts[c], &made.wanted, &search);
            if (status == CLHIST_OK)
                status = clhist_quantiles_find(search, &made.batch);
            spy.failing_call[FAULT_IN_ALLOCATION] = 0;
            if (status == CLHIST_OK) {
                CU_ASSERT(agrees_with_sorting(&made, search));
            } else {
                CU_ASSERT_FATAL(has_status(status, CLHIST_ERROR_MEMORY));
                clhist_quantiles_destroy(search);
            }
        }
        CU_ASSERT(turn > 10);
    }
    free(made.memory);
}

SUITE("quantiles", TEST(every_type_on_the_host_and_in_serial_c), TEST(on_a_device),
      TEST(processes_share_the_rows), TEST(interpolation_at_the_ends_of_the_types),
      TEST(misuse_is_refused), TEST(each_allocation_fails_in_turn))
