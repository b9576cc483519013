/* The calls of clhist_cuda.h. They run on a stand-in for NVIDIA's driver, or with
 * CLHIST_TEST_DEVICE=cuda on a GPU; the tests that watch or break the driver need the stand-in. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend/device/cuda/compiler.h"
#include "clhist_cuda.h"
#include "core/error.h"
#include "engine/fixture.h"
#include "engine/spy.h"
#include "support/cuda/stand_in.h"
#include "support/suite.h"

enum {
    ROWS = 4000,
    BINS = 10,
    EACH = ROWS / BINS
};

static cuda_controls *driver; /* NULL on a GPU */
static clhist_context *context;
static float *samples; /* on the GPU: 0.5, 1.5 ... 9.5, 0.5 ... */
static float host_samples[ROWS];
static char cache[PATH_MAX];

static cuda_address address_of(const void *pointer) {
    return (uintptr_t)pointer;
}

static void *on_gpu(const void *contents, size_t bytes) {
    cuda_address address;
    CU_ASSERT_FATAL(cu.MemAlloc(&address, bytes) == 0);
    if (contents)
        CU_ASSERT(!cu.MemcpyHtoDAsync(address, contents, bytes, NULL) &&
                  !cu.StreamSynchronize(NULL));
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static bool holds(const void *output, cuda_stream stream, const void *expected, size_t bytes) {
    void *found = allocate(bytes, 1);
    bool is_same = !cu.MemcpyDtoHAsync(found, address_of(output), bytes, stream) &&
                   !cu.StreamSynchronize(stream) && memcmp(found, expected, bytes) == 0;
    free(found);
    return is_same;
}

#define HOLDS(output, type, ...)                                                                   \
    CU_ASSERT(holds(output, NULL, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})))

static bool each_count_is(const uint64_t *output, cuda_stream stream, uint64_t count) {
    uint64_t expected[BINS];
    for (int b = 0; b < BINS; b++)
        expected[b] = count;
    return holds(output, stream, expected, sizeof expected);
}

static cuda_stream new_stream(void) {
    cuda_stream stream;
    CU_ASSERT_FATAL(cu.StreamCreate(&stream, CUDA_STREAM_NON_BLOCKING) == 0);
    return stream;
}

static void remove_cache(void) {
    remove_temporary_folder(cache);
}

static void load_stand_in(void) {
    char path[PATH_MAX] = "";
    CU_ASSERT_FATAL(readlink("/proc/self/exe", path, sizeof path - 1) > 0);
    *strrchr(path, '/') = '\0';
    append_text(path, sizeof path, "/../support/libcuda.so.1");
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    CU_ASSERT_FATAL(library != NULL);
    driver = dlsym(library, "cuda_stand_in");
    make_temporary_folder(cache, sizeof cache);
    setenv("CLHIST_CACHE_DIR", cache, 1);
    atexit(remove_cache);
}

/* True on the stand-in. */
static bool set_up(void) {
    if (context)
        return driver;
    if (!tests_use_cuda())
        load_stand_in();
    cuda_context primary;
    ASSERT_OK(clhist_cuda_context_create(0, NULL, &context));
    CU_ASSERT_FATAL(!cu.DevicePrimaryCtxRetain(&primary, 0) && !cu.CtxPushCurrent(primary));
    for (int r = 0; r < ROWS; r++)
        host_samples[r] = (float)(r % BINS) + 0.5F;
    samples = on_gpu(host_samples, sizeof host_samples);
    return driver;
}

static clhist_histogram *ten_bins(clhist_context *where) {
    return CREATE(where, .rank = 1, .axes = &REGULAR(BINS, 0, BINS));
}

static clhist_status fill(clhist_histogram *histogram, const float *data, cuda_stream stream) {
    return clhist_cuda_histogram_fill(histogram, BATCH(ROWS, &(clhist_column){data, CLHIST_F32}),
                                      stream);
}

/* As a call from Python does it. */
static clhist_status count(clhist_context *where, uint64_t *output, cuda_stream stream) {
    clhist_histogram *histogram;
    clhist_histogram_options options = {sizeof options, 1, &REGULAR(BINS, 0, BINS)};
    clhist_status status = clhist_histogram_create(where, &options, &histogram);
    if (status == CLHIST_OK)
        status = fill(histogram, samples, stream);
    if (status == CLHIST_OK)
        status = clhist_cuda_histogram_read_counts(histogram, 0, output, BINS, stream);
    clhist_histogram_destroy(histogram);
    return status;
}

/* ---- Results ---- */

static void dense_results_go_to_the_gpu(void) {
    set_up();
    void *output = on_gpu(NULL, 256);
    clhist_histogram *sums =
        CREATE(context, .rank = 1, .axes = &REGULAR(2, 0, 4), .weighted = true, .variance = true);
    /* Backwards, and from an address that is not aligned to a vector. */
    clhist_column column = {samples + 5, CLHIST_F32, -4};
    ASSERT_OK(clhist_cuda_histogram_fill(sums, BATCH(6, &column, column), NULL));
    ASSERT_OK(clhist_cuda_histogram_read_values(sums, 0, output, 2, NULL));
    HOLDS(output, double, 2, 6);
    ASSERT_OK(clhist_cuda_histogram_read_variances(sums, 0, (double *)output + 1, 2, NULL));
    HOLDS(output, double, 2, 2.5, 18.5);
    ASSERT_OK(clhist_cuda_histogram_read_values(sums, CLHIST_READ_FRACTION, output, 2, NULL));
    HOLDS(output, double, 0.25, 0.75);
    ASSERT_OK(clhist_cuda_histogram_read_edges(sums, 0, CLHIST_F64, output, 3, NULL));
    HOLDS(output, double, 0, 2, 4);
    ASSERT_OK(clhist_cuda_histogram_read_edges(sums, 0, CLHIST_F32, output, 3, NULL));
    HOLDS(output, float, 0, 2, 4);
    clhist_histogram_destroy(sums);

    clhist_histogram *lines =
        CREATE(context, .rank = 2, .axes = (clhist_axis[]){INTEGERS(0, 1), REGULAR(2, 0, 8)});
    clhist_array table = {samples + 1, CLHIST_F32, 2, (uint64_t[]){2, 4}};
    ASSERT_OK(clhist_cuda_histogram_fill_along(lines, &table, NULL, 1, NULL));
    ASSERT_OK(clhist_cuda_histogram_read_counts(lines, 0, output, 4, NULL));
    HOLDS(output, uint64_t, 3, 1, 0, 3);
    clhist_histogram_destroy(lines);
    cu.MemFree(address_of(output));
}

static void sparse_results_go_to_the_gpu(void) {
    set_up();
    void *output = on_gpu(NULL, 256);
    clhist_column column = {samples + 8, CLHIST_F32, 20};
    clhist_histogram *distinct = CREATE(context, .rank = 1, .axes = &DISTINCT);
    clhist_type type;
    ASSERT_OK(clhist_cuda_histogram_fill(distinct, BATCH(3, &column), NULL));
    ASSERT_OK(clhist_cuda_histogram_read_distinct(distinct, &type, output, 2, NULL));
    CU_ASSERT(type == CLHIST_F64);
    HOLDS(output, double, 3.5, 8.5);
    ASSERT_OK(clhist_cuda_histogram_read_counts(distinct, 0, output, 2, NULL));
    HOLDS(output, uint64_t, 1, 2);
    clhist_histogram_destroy(distinct);

    clhist_histogram *grid =
        CREATE(context, .rank = 1, .axes = &REGULAR(20, 0, 10), .sparse = true);
    ASSERT_OK(clhist_cuda_histogram_read_keys(grid, NULL, 0, NULL));
    ASSERT_OK(clhist_cuda_histogram_fill(grid, BATCH(3, &column), NULL));
    ASSERT_OK(clhist_cuda_histogram_read_keys(grid, output, 2, NULL));
    HOLDS(output, uint64_t, 7, 17);
    clhist_histogram_destroy(grid);
    cu.MemFree(address_of(output));
}

static void ranges_and_summaries_come_to_the_host(void) {
    set_up();
    clhist_range range = {0};
    ASSERT_OK(clhist_cuda_range_update(context, &range, &(clhist_column){samples + 3, CLHIST_F32},
                                       NULL, 4, NULL));
    CU_ASSERT(range.count == 4 && range.lo == 3.5 && range.hi == 6.5);
    clhist_summary summaries[2];
    clhist_array table = {samples + 1, CLHIST_F32, 2, (uint64_t[]){2, 3}};
    ASSERT_OK(clhist_cuda_reduce(context, &table, 2, summaries, 2, NULL));
    CU_ASSERT(summaries[0].sum == 7.5 && summaries[1].sum == 16.5);
}

static void a_histogram_moves_with_its_cells_and_takes_host_rows_too(void) {
    set_up();
    uint64_t *output = on_gpu(NULL, 256);
    clhist_histogram *histogram = ten_bins(NULL);
    const clhist_batch *on_host = BATCH(ROWS, &(clhist_column){host_samples, CLHIST_F32});
    ASSERT_OK(clhist_histogram_fill(histogram, on_host));
    ASSERT_FAILS(fill(histogram, samples, NULL), CLHIST_ERROR_ARGUMENT, "cuda_context_create");
    ASSERT_OK(clhist_cuda_histogram_move(histogram, context));
    ASSERT_OK(fill(histogram, samples, NULL));
    ASSERT_OK(clhist_histogram_fill(histogram, on_host));
    ASSERT_OK(clhist_cuda_histogram_read_counts(histogram, 0, output, BINS, NULL));
    CU_ASSERT(each_count_is(output, NULL, 3 * EACH));
    clhist_histogram_destroy(histogram);
    cu.MemFree(address_of(output));
}

/* ---- Refusals ---- */

static void foreign_pointers_are_refused(void) {
    set_up();
    clhist_histogram *histogram = ten_bins(context);
    uint64_t counts[BINS];
    char *output = on_gpu(NULL, 256);
    void *pinned;
    int gpu = -1;
    CU_ASSERT_FATAL(cu.MemAllocHost(&pinned, sizeof host_samples) == 0);
    const clhist_status refused = CLHIST_ERROR_ARGUMENT;
    ASSERT_FAILS(fill(histogram, host_samples, NULL), refused, "not in the memory of a CUDA GPU");
    ASSERT_FAILS(fill(histogram, pinned, NULL), refused, "not in the memory of a CUDA GPU");
    ASSERT_FAILS(fill(histogram, samples + 1, NULL), refused, "allocation ends after 15996");
    ASSERT_FAILS(clhist_cuda_histogram_read_counts(histogram, 0, counts, BINS, NULL), refused,
                 "the output is not in the memory");
    ASSERT_FAILS(clhist_cuda_histogram_read_counts(histogram, 0, (void *)output, 9, NULL), refused,
                 "holds 9");
    ASSERT_FAILS(clhist_cuda_histogram_read_counts(histogram, 0, (void *)(output + 4), BINS, NULL),
                 refused, "aligned");
    ASSERT_FAILS(clhist_cuda_histogram_read_edges(histogram, 0, CLHIST_F32, counts, 11, NULL),
                 refused, "the output is not in the memory");
    clhist_array array = {host_samples, CLHIST_F32, 1, (uint64_t[]){ROWS}};
    ASSERT_FAILS(clhist_cuda_reduce(context, &array, 1, &(clhist_summary){0}, 1, NULL), refused,
                 "the array is not in the memory");
    ASSERT_FAILS(clhist_cl_context_queue(context, &(cl_command_queue){0}), refused, "CUDA's");
    ASSERT_FAILS(clhist_cuda_find_gpu(host_samples, &gpu), refused, "not in the memory");
    ASSERT_OK(clhist_cuda_find_gpu(samples + 7, &gpu));
    CU_ASSERT(gpu == 0);
    ASSERT_FAILS(clhist_cuda_context_create(99, NULL, &(clhist_context *){0}),
                 CLHIST_ERROR_NO_DEVICE, "no CUDA GPU 99");
    ASSERT_OK(fill(histogram, samples, NULL));
    ASSERT_OK(clhist_histogram_read_counts(histogram, 0, counts, BINS));
    CU_ASSERT(counts[0] == EACH && counts[BINS - 1] == EACH);
    clhist_histogram_destroy(histogram);
    cu.MemFreeHost(pinned);
    cu.MemFree(address_of(output));
}

static void other_gpus_and_captures_are_refused(void) {
    if (!set_up())
        return;
    clhist_context *second;
    ASSERT_OK(clhist_cuda_context_create(1, NULL, &second));
    cuda_stream stream = new_stream();
    ASSERT_FAILS(count(second, NULL, NULL), CLHIST_ERROR_ARGUMENT, "is on GPU 0");
    ASSERT_FAILS(count(second, NULL, stream), CLHIST_ERROR_ARGUMENT, "the stream is not of");
    driver->flaw = CUDA_IS_CAPTURING;
    ASSERT_FAILS(count(context, NULL, stream), CLHIST_ERROR_UNSUPPORTED, "captured");
    driver->flaw = CUDA_SOUND;
    cu.StreamDestroy(stream);
    clhist_context_destroy(second);
}

/* ---- Streams and threads ---- */

static void work_follows_from_stream_to_stream(void) {
    set_up();
    const size_t ballast_bytes = driver ? 64 : MIB(1024);
    void *ballast = on_gpu(NULL, ballast_bytes);
    uint64_t *output = on_gpu(NULL, 256);
    clhist_histogram *histogram = ten_bins(context);
    ASSERT_OK(count(context, output, NULL));
    /* Each producer is still busy at the call, and is destroyed straight after it. */
    float *late[2];
    for (int turn = 0; turn < 2; turn++)
        late[turn] = on_gpu((float[ROWS]){0}, sizeof host_samples);
    for (int turn = 0; turn < 2; turn++) {
        cuda_stream producer = new_stream();
        for (int i = 0; i < 50; i++)
            cu.MemsetD32Async(address_of(ballast), 0, ballast_bytes / 4, producer);
        cu.MemcpyDtoDAsync(address_of(late[turn]), address_of(samples), sizeof host_samples,
                           producer);
        if (turn)
            ASSERT_OK(clhist_cuda_context_follow(context, producer));
        ASSERT_OK(fill(histogram, late[turn], turn ? CUDA_PER_THREAD_STREAM : producer));
        cu.StreamDestroy(producer);
    }
    cuda_stream reader = new_stream();
    ASSERT_OK(clhist_cuda_histogram_read_counts(histogram, 0, output, BINS, reader));
    clhist_histogram_destroy(histogram);
    CU_ASSERT(each_count_is(output, reader, 2 * EACH));
    cu.StreamDestroy(reader);
    const void *used[] = {ballast, output, late[0], late[1]};
    for (size_t u = 0; u < COUNT_OF(used); u++)
        cu.MemFree(address_of(used[u]));
}

typedef struct worker {
    cuda_stream stream;
    uint64_t *output;
    bool has_failed;
} worker;

/* This thread has no CUDA context of its own, and must not be left with one. */
static void *count_repeatedly(void *state) {
    worker *self = state;
    for (int i = 0; i < 50; i++)
        self->has_failed |= count(context, self->output, self->stream) != CLHIST_OK;
    cuda_context current;
    self->has_failed |= cu.CtxGetCurrent(&current) || current;
    return NULL;
}

static void threads_share_a_context(void) {
    set_up();
    worker workers[] = {{new_stream()}, {CUDA_PER_THREAD_STREAM}, {CUDA_PER_THREAD_STREAM}, {NULL}};
    pthread_t threads[COUNT_OF(workers)];
    for (size_t w = 0; w < COUNT_OF(workers); w++) {
        workers[w].output = on_gpu(NULL, 256);
        pthread_create(&threads[w], NULL, count_repeatedly, &workers[w]);
    }
    for (size_t w = 0; w < COUNT_OF(workers); w++)
        pthread_join(threads[w], NULL);
    ASSERT_OK(clhist_cuda_context_wait(context));
    for (size_t w = 0; w < COUNT_OF(workers); w++)
        CU_ASSERT(!workers[w].has_failed && each_count_is(workers[w].output, NULL, EACH));
    for (size_t w = 0; w < COUNT_OF(workers); w++)
        cu.MemFree(address_of(workers[w].output));
    cu.StreamDestroy(workers[0].stream);
}

/* ---- Memory ---- */

static void a_repeated_call_neither_allocates_nor_waits(void) {
    if (!set_up())
        return;
    uint64_t *output = on_gpu(NULL, 256);
    ASSERT_OK(count(context, output, NULL));
    cuda_controls before = *driver;
    clhist_histogram *histogram = ten_bins(context);
    ASSERT_OK(fill(histogram, samples, NULL));
    clhist_histogram_destroy(histogram);
    CU_ASSERT(driver->waits == before.waits);
    for (int i = 0; i < 20; i++)
        ASSERT_OK(count(context, output, NULL));
    CU_ASSERT(driver->allocations == before.allocations);
    CU_ASSERT(each_count_is(output, NULL, EACH));
    cu.MemFree(address_of(output));
}

static void borrow(uint64_t bytes) {
    release_on_device(context, copy_on_device(context, NULL, bytes));
}

static void scratch_is_bounded_and_running_out_does_no_harm(void) {
    if (!set_up())
        return;
    uint64_t released;
    uint64_t *output = on_gpu(NULL, 256);
    ASSERT_OK(clhist_cuda_context_release_scratch(context, NULL));
    uint64_t at_rest = driver->bytes;
    /* A sixteenth of the stand-in's card is 64 MiB. */
    for (uint64_t size = 16; size <= 40; size += 8)
        borrow(MIB(size));
    CU_ASSERT(driver->bytes == at_rest + MIB(40 + 24));
    ASSERT_OK(clhist_cuda_context_release_scratch(context, &released));
    CU_ASSERT(released == MIB(64) && driver->bytes == at_rest);

    driver->most_bytes = at_rest + MIB(30);
    borrow(MIB(16));
    borrow(MIB(24));
    clhist_histogram *large = CREATE(context, .rank = 1, .axes = &REGULAR(4 << 20, 0, 10),
                                     .weighted = true, .method = "global");
    ASSERT_FAILS(fill(large, samples, NULL), CLHIST_ERROR_MEMORY, "no room");
    ASSERT_OK(count(context, output, NULL));
    CU_ASSERT(each_count_is(output, NULL, EACH));
    driver->most_bytes = 0;
    ASSERT_OK(fill(large, samples, NULL));
    clhist_histogram_destroy(large);
    cu.MemFree(address_of(output));
}

/* ---- A driver that misbehaves ---- */

static clhist_status count_in_new_context(uint64_t *output, cuda_stream stream) {
    clhist_context *fresh;
    clhist_status status = clhist_cuda_context_create(0, NULL, &fresh);
    if (status == CLHIST_OK)
        status = count(fresh, output, stream);
    clhist_context_destroy(fresh);
    return status;
}

static void saved_ptx_needs_no_opencl(void) {
    if (!set_up())
        return;
    uint64_t *output = on_gpu(NULL, 256);
    ASSERT_OK(count_in_new_context(output, NULL));
    compiler_close();
    cuda_controls before = *driver;
    CU_ASSERT(before.compilations > 0);
    ASSERT_OK(count_in_new_context(output, NULL));
    CU_ASSERT(driver->opencl_calls == before.opencl_calls &&
              driver->compilations == before.compilations);
    cu.MemFree(address_of(output));
}

static void what_nvidia_does_not_promise_is_checked(void) {
    static const char *const messages[] = {[CUDA_HAS_NO_OPENCL] = "compiled by NVIDIA's OpenCL",
                                           [CUDA_GIVES_MACHINE_CODE] = "other than PTX",
                                           [CUDA_READS_ENVREG] = "which CUDA does not set",
                                           [CUDA_REFUSES_PTX] = "unknown directive); copy",
                                           [CUDA_LOSES_A_GROUP] = "a test kernel"};
    if (!set_up())
        return;
    setenv("CLHIST_CACHE_DIR", "/dev/null", 1);
    for (cuda_flaw flaw = CUDA_HAS_NO_OPENCL; flaw < COUNT_OF(messages); flaw++) {
        int64_t objects = driver->live_objects;
        compiler_close();
        driver->flaw = flaw;
        ASSERT_FAILS(count_in_new_context(NULL, NULL),
                     flaw == CUDA_HAS_NO_OPENCL ? CLHIST_ERROR_NO_DEVICE : CLHIST_ERROR_DEVICE,
                     messages[flaw]);
        CU_ASSERT(driver->live_objects == objects);
    }
    driver->flaw = CUDA_SOUND;
    setenv("CLHIST_CACHE_DIR", cache, 1);
}

/* Rows from the GPU and from the host, so that every call of the driver is made. */
static clhist_status use_every_call(uint64_t *output, cuda_stream stream) {
    clhist_context *fresh;
    clhist_histogram *histogram = NULL;
    clhist_histogram_options options = {sizeof options, 1, &REGULAR(BINS, 0, BINS)};
    clhist_status status = clhist_cuda_context_create(0, NULL, &fresh);
    if (status == CLHIST_OK)
        status = clhist_histogram_create(fresh, &options, &histogram);
    for (int i = 0; i < 4 && status == CLHIST_OK; i++)
        status = clhist_histogram_fill(histogram,
                                       BATCH(ROWS, &(clhist_column){host_samples, CLHIST_F32}));
    if (status == CLHIST_OK)
        status = fill(histogram, samples, stream);
    if (status == CLHIST_OK)
        status = clhist_cuda_histogram_read_counts(histogram, 0, output, BINS, stream);
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(fresh);
    return status;
}

static clhist_status survey(clhist_context *where, cuda_stream stream) {
    const clhist_column column = {samples, CLHIST_F32};
    const clhist_array array = {samples, CLHIST_F32, 1, (uint64_t[]){ROWS}};
    clhist_range range = {0};
    clhist_summary summary;
    TRY(clhist_cuda_range_update(where, &range, &column, NULL, ROWS, stream));
    TRY(clhist_cuda_reduce(where, &array, 1, &summary, 1, stream));
    clhist_quantiles_options options = {sizeof options, CLHIST_F32, 1, &(double){0.5}};
    clhist_quantiles_batch batch = {sizeof batch, ROWS, column};
    clhist_quantiles *search;
    clhist_quantile median = {0};
    clhist_status status = clhist_quantiles_create(where, &options, &search);
    for (bool is_done = false; status == CLHIST_OK && !is_done;)
        if ((status = clhist_cuda_quantiles_add(search, &batch, stream)) == CLHIST_OK)
            status = clhist_quantiles_end_pass(search, &is_done);
    if (status == CLHIST_OK)
        status = clhist_quantiles_read(search, &median, 1);
    clhist_quantiles_destroy(search);
    CU_ASSERT(status != CLHIST_OK || (range.hi == 9.5 && summary.mean == 5 && median.value == 5));
    return status;
}

static clhist_status count_sparsely(clhist_histogram *histogram, clhist_context *where,
                                    uint64_t *output, cuda_stream stream) {
    TRY(clhist_histogram_fill(histogram, BATCH(ROWS, &(clhist_column){host_samples, CLHIST_F32})));
    TRY(clhist_cuda_histogram_move(histogram, where));
    for (int i = 0; i < 4; i++)
        TRY(fill(histogram, samples, stream));
    TRY(clhist_cuda_histogram_read_edges(histogram, 0, CLHIST_F64, output, BINS + 1, stream));
    TRY(clhist_cuda_histogram_read_keys(histogram, output, BINS, stream));
    TRY(clhist_cuda_histogram_read_counts(histogram, 0, output, BINS, stream));
    return clhist_cuda_context_release_scratch(where, NULL);
}

static clhist_status use_the_calls_that_wait(uint64_t *output, cuda_stream stream) {
    clhist_context *fresh;
    clhist_histogram *histogram = NULL;
    clhist_histogram_options options = {sizeof options, 1, &REGULAR(BINS, 0, BINS), .sparse = true};
    TRY(clhist_cuda_context_create(0, NULL, &fresh));
    clhist_status status = survey(fresh, stream);
    if (status == CLHIST_OK)
        status = clhist_histogram_create(NULL, &options, &histogram);
    if (status == CLHIST_OK)
        status = count_sparsely(histogram, fresh, output, stream);
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(fresh);
    return status;
}

/* The result is right or there is an error, and nothing is left behind. */
static void fail_in_turn(clhist_status (*job)(uint64_t *, cuda_stream), uint64_t *failing,
                         uint64_t (*calls_so_far)(void)) {
    uint64_t *output = on_gpu(NULL, 256);
    cuda_stream stream = new_stream();
    uint64_t errors = 0;
    ASSERT_OK(job(output, stream));
    for (uint64_t turn = 1, has_failed = true; has_failed; turn++) {
        CU_ASSERT(!cu.MemsetD32Async(address_of(output), 0, 64, stream));
        compiler_close();
        int64_t objects = driver->live_objects;
        int64_t blocks = spy.live_blocks;
        *failing = calls_so_far() + turn;
        clhist_status status = job(output, stream);
        has_failed = calls_so_far() >= *failing;
        *failing = 0;
        errors += status != CLHIST_OK;
        CU_ASSERT(status == CLHIST_OK ? each_count_is(output, stream, 5 * EACH) : has_failed);
        compiler_close();
        CU_ASSERT(driver->live_objects == objects && spy.live_blocks == blocks);
    }
    CU_ASSERT(errors >= 10);
    cu.StreamDestroy(stream);
    cu.MemFree(address_of(output));
}

static uint64_t driver_calls(void) {
    return driver->calls;
}

static uint64_t allocations(void) {
    return spy.calls[FAULT_IN_ALLOCATION];
}

static void each_call_of_the_driver_fails_in_turn(void) {
    if (!set_up())
        return;
    fail_in_turn(use_every_call, &driver->failing_call, driver_calls);
    fail_in_turn(use_the_calls_that_wait, &driver->failing_call, driver_calls);
}

static void each_allocation_fails_in_turn(void) {
    if (!set_up())
        return;
    setenv("CLHIST_CACHE_DIR", "/dev/null", 1);
    fail_in_turn(use_every_call, &spy.failing_call[FAULT_IN_ALLOCATION], allocations);
    setenv("CLHIST_CACHE_DIR", cache, 1);
    fail_in_turn(use_the_calls_that_wait, &spy.failing_call[FAULT_IN_ALLOCATION], allocations);
}

SUITE("cuda", TEST(dense_results_go_to_the_gpu), TEST(sparse_results_go_to_the_gpu),
      TEST(ranges_and_summaries_come_to_the_host),
      TEST(a_histogram_moves_with_its_cells_and_takes_host_rows_too),
      TEST(foreign_pointers_are_refused), TEST(other_gpus_and_captures_are_refused),
      TEST(work_follows_from_stream_to_stream), TEST(threads_share_a_context),
      TEST(a_repeated_call_neither_allocates_nor_waits),
      TEST(scratch_is_bounded_and_running_out_does_no_harm), TEST(saved_ptx_needs_no_opencl),
      TEST(what_nvidia_does_not_promise_is_checked), TEST(each_call_of_the_driver_fails_in_turn),
      TEST(each_allocation_fails_in_turn))
