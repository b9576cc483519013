/* The calls of clhist_cl.h, filling along an axis, and streaming. */
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "api/histogram.h"
#include "engine/ramp.h"
#include "engine/spy.h"
#include "support/suite.h"

#define CL_BATCH(...) (&(clhist_cl_batch){sizeof(clhist_cl_batch), __VA_ARGS__})

/* For calls that the library itself does not make. */
#define OPENCL(name) ((__typeof__(name) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

static cl_command_queue new_queue(cl_command_queue_properties properties) {
    clhist_context *context = test_context(AS_IT_IS);
    cl_device_id id = NULL;
    cl.GetCommandQueueInfo(queue_of(context), CL_QUEUE_DEVICE, sizeof id, &id, NULL);
    return cl.CreateCommandQueue(owner_of(context), id, properties, NULL);
}

static bool is_complete(cl_event event) {
    cl_int state = CL_QUEUED;
    OPENCL(clGetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state == CL_COMPLETE;
}

/* The samples are written only after the fill is enqueued, so a fill that waited would hang, and
 * one that ignored its wait list would count NaN. */
static void a_fill_on_the_callers_queue_waits_for_its_events(void) {
    cl_command_queue queue = new_queue(0);
    cl_command_queue other = new_queue(0);
    clhist_context *context;
    ASSERT_OK(try_context(AS_IT_IS, "", queue, &context));
    CU_ASSERT_PTR_EQUAL(queue_of(context), queue);
    cl.ReleaseCommandQueue(queue);
    ramp input = ramp_create(test_rows(10000), 40);
    size_t bytes = input.rows * sizeof(double);
    void *unset = memset(allocate(bytes, 1), 0xff, bytes);
    clhist_cl_column samples = {buffer_on_device(context, unset, bytes), 0, CLHIST_F64};
    clhist_histogram *histogram = CREATE(context, 1, &input.axis);

    /* The context is new, so this fill also tests its program. */
    cl_event gate = OPENCL(clCreateUserEvent)(owner_of(context), NULL);
    cl_event done;
    alarm(100);
    ASSERT_OK(clhist_cl_histogram_fill(histogram, CL_BATCH(input.rows, &samples), 1, &gate, &done));
    CU_ASSERT(!is_complete(done));
    cl.EnqueueWriteBuffer(other, samples.buffer, CL_TRUE, 0, bytes, input.samples.data, 0, NULL,
                          NULL);
    OPENCL(clSetUserEventStatus)(gate, CL_COMPLETE);
    CU_ASSERT_EQUAL(
        cl.EnqueueWriteBuffer(other, samples.buffer, CL_TRUE, 0, bytes, unset, 1, &done, NULL),
        CL_SUCCESS);
    CU_ASSERT(holds_ramp(histogram, &input, input.rows, 1));
    alarm(0);

    cl.ReleaseEvent(gate);
    cl.ReleaseEvent(done);
    cl.ReleaseMemObject(samples.buffer);
    cl.ReleaseCommandQueue(other);
    clhist_histogram_destroy(histogram);
    clhist_context_destroy(context);
    free(unset);
    ramp_free(&input);
}

/* The cells go between two guard words. */
static bool writes_to_buffer(clhist_context *context, clhist_histogram *histogram,
                             const void *expected, size_t cells) {
    uint64_t words[8];
    memset(words, 0x55, sizeof words);
    uint64_t guard = words[0];
    cl_mem buffer = buffer_on_device(context, words, (cells + 2) * 8);
    cl_event done;
    ASSERT_OK(clhist_cl_histogram_read(histogram, buffer, 8, 0, NULL, &done));
    cl.EnqueueReadBuffer(queue_of(context), buffer, CL_TRUE, 0, (cells + 2) * 8, words, 1, &done,
                         NULL);
    ASSERT_FAILS(clhist_cl_histogram_read(histogram, buffer, 24, 0, NULL, NULL),
                 CLHIST_ERROR_ARGUMENT, "the output needs bytes 24");
    cl.ReleaseEvent(done);
    cl.ReleaseMemObject(buffer);
    return words[0] == guard && words[cells + 1] == guard &&
           !memcmp(words + 1, expected, cells * 8);
}

static void cells_are_read_into_a_buffer(void) {
    clhist_context *context = test_context(AS_IT_IS);
    const clhist_axis axis = REGULAR(3, 0, 3);
    cl_mem buffer = buffer_on_device(context, (double[]){0, 2, 2, 9, 0.5, 1, 2, 4}, 64);
    clhist_cl_column samples = {buffer, 0, CLHIST_F64};
    clhist_histogram *counts = CREATE(context, 1, &axis);
    CU_ASSERT(writes_to_buffer(context, counts, LIST(uint64_t, 0, 0, 0)));
    ASSERT_OK(clhist_histogram_reset(counts));
    ASSERT_OK(clhist_cl_histogram_fill(counts, CL_BATCH(4, &samples), 0, NULL, NULL));
    CU_ASSERT(writes_to_buffer(context, counts, LIST(uint64_t, 1, 0, 2)));
    /* Reading the totals moves the cells to the host, so the next fill leaves them in two parts. */
    CU_ASSERT(has_totals(counts, TOTALS(3, 1)));
    ASSERT_OK(clhist_cl_histogram_fill(counts, CL_BATCH(2, &samples), 0, NULL, NULL));
    CU_ASSERT(writes_to_buffer(context, counts, LIST(uint64_t, 2, 0, 3)));
    clhist_histogram_destroy(counts);

    for (int exact = 0; exact <= 1; exact++) {
        clhist_histogram *sums = CREATE(context, 1, &axis, .weighted = true, .exact = exact);
        ASSERT_OK(clhist_cl_histogram_fill(sums, CL_BATCH(4, &samples, {buffer, 32, CLHIST_F64}), 0,
                                           NULL, NULL));
        CU_ASSERT(writes_to_buffer(context, sums, NUMBERS(0.5, 0, 3)));
        clhist_histogram_destroy(sums);
    }
    cl.ReleaseMemObject(buffer);
}

static void bad_buffers_and_queues_are_refused(void) {
    clhist_context *context = test_context(AS_IT_IS);
    clhist_histogram *histogram = CREATE(context, 1, &REGULAR(3, 0, 3));
    clhist_histogram *on_host = CREATE(NULL, 1, &REGULAR(3, 0, 3));
    cl_mem buffer = buffer_on_device(context, NULL, 64);
    cl_mem foreign = buffer_on_device(test_context(AS_GPU), NULL, 64);
    const struct {
        clhist_histogram *histogram;
        clhist_cl_column samples;
        cl_uint wait_count;
        const char *words;
    } refusals[] = {
        {histogram, {buffer, 8, CLHIST_F64}, 0, "bytes 8 to 72"},
        {histogram, {buffer, 48, CLHIST_F64, -8}, 0, "bytes -8 to 56"},
        {histogram, {buffer, UINT64_MAX, CLHIST_U8}, 0, "coordinate 0"},
        {histogram, {buffer, UINT64_C(1) << 63, CLHIST_U8}, 0, "past any memory"},
        {histogram, {NULL, 0, CLHIST_F64}, 0, "NULL"},
        {histogram, {foreign, 0, CLHIST_F64}, 0, "another OpenCL context"},
        {histogram, {buffer, 0, CLHIST_F64}, 1, "`waits` is NULL"},
        {on_host, {buffer, 0, CLHIST_F64}, 0, "exactly one OpenCL device"},
    };
    for (size_t r = 0; r < COUNT_OF(refusals); r++) {
        cl_event done = (cl_event)buffer;
        ASSERT_FAILS(clhist_cl_histogram_fill(refusals[r].histogram,
                                              CL_BATCH(8, &refusals[r].samples),
                                              refusals[r].wait_count, NULL, &done),
                     CLHIST_ERROR_ARGUMENT, refusals[r].words);
        CU_ASSERT_PTR_NULL(done);
        CU_ASSERT(has_totals(refusals[r].histogram, TOTALS(0)));
    }
    ASSERT_FAILS(clhist_cl_context_create(NULL, NULL, &context), CLHIST_ERROR_ARGUMENT, "queue");
    CU_ASSERT_PTR_NULL(context);
    cl_command_queue unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (unordered) {
        ASSERT_FAILS(clhist_cl_context_create(unordered, NULL, &context), CLHIST_ERROR_ARGUMENT,
                     "out of order");
        cl.ReleaseCommandQueue(unordered);
    }
    cl.ReleaseMemObject(buffer);
    cl.ReleaseMemObject(foreign);
    clhist_histogram_destroy(histogram);
    clhist_histogram_destroy(on_host);
}

/* ---- Many histograms along an axis ---- */

enum {
    ALONG_BINS = 5,
    ELEMENTS = 4000
};

typedef struct view {
    uint64_t shape[2];
    int64_t start, steps[2]; /* in elements */
} view;

/* The weights are in C order whatever the samples' order is. */
static void check_along(clhist_context *context, const view *seen, uint32_t along, bool weighted,
                        bool from_device) {
    static double numbers[2 * ELEMENTS];
    for (int i = 0; i < 2 * ELEMENTS; i++)
        numbers[i] = i * i / 7 % (ALONG_BINS + 1) + 0.5;
    uint64_t lines = seen->shape[!along];
    double *expected = allocate(lines * ALONG_BINS, sizeof *expected);
    for (int64_t i = 0; i < (int64_t)seen->shape[0]; i++)
        for (int64_t j = 0; j < (int64_t)seen->shape[1]; j++) {
            int bin = (int)numbers[seen->start + i * seen->steps[0] + j * seen->steps[1]];
            if (bin < ALONG_BINS)
                expected[(along ? i : j) * ALONG_BINS + bin] +=
                    weighted ? numbers[ELEMENTS + i * seen->shape[1] + j] : 1;
        }
    const clhist_axis axes[] = {INTEGERS(0, lines - 1), REGULAR(ALONG_BINS, 0, ALONG_BINS)};
    const int64_t strides[] = {8 * seen->steps[0], 8 * seen->steps[1]};
    clhist_histogram *histogram = CREATE(context, 2, axes, .weighted = weighted);
    if (from_device) {
        cl_mem buffer = buffer_on_device(context, numbers, sizeof numbers);
        clhist_cl_array samples = {buffer, 8 * seen->start, CLHIST_F64, 2, seen->shape, strides};
        clhist_cl_array weights = {buffer, 8 * ELEMENTS, CLHIST_F64, 2, seen->shape};
        ASSERT_OK(clhist_cl_histogram_fill_along(histogram, &samples, weighted ? &weights : NULL,
                                                 along, 0, NULL, NULL));
        cl.ReleaseMemObject(buffer);
    } else {
        clhist_array samples = {numbers + seen->start, CLHIST_F64, 2, seen->shape, strides};
        clhist_array weights = {numbers + ELEMENTS, CLHIST_F64, 2, seen->shape};
        ASSERT_OK(
            clhist_histogram_fill_along(histogram, &samples, weighted ? &weights : NULL, along));
    }
    CU_ASSERT(has_grid(histogram, expected, lines * ALONG_BINS));
    clhist_histogram_destroy(histogram);
    free(expected);
}

static void one_histogram_for_each_row_or_column(void) {
    const view views[] = {
        {{7, 131}, 0, {131, 1}},      /* C */
        {{7, 131}, 0, {1, 7}},        /* Fortran */
        {{7, 131}, 3, {140, 1}},      /* part of a wider array */
        {{1, 1}, 0, {1, 1}},          /* one element */
        {{7, 131}, 0, {0, 1}},        /* one row, repeated */
        {{300, 2}, 1, {5, 2}},        /* short rows with gaps */
        {{7, 131}, 1999, {-270, -2}}, /* reversed */
    };
    for (size_t v = 0; v < COUNT_OF(views); v++)
        for (uint32_t variant = 0; variant < 4; variant++) {
            uint32_t along = variant % 2;
            bool weighted = variant / 2;
            check_along(NULL, &views[v], along, weighted, false);
            /* Staging repacks every view, so they all share a few programs. */
            if (!weighted || along || is_thorough())
                check_along(test_context(AS_GPU), &views[v], along, weighted, false);
            for (int from_device = 0; from_device <= 1; from_device++)
                if ((v < 5 && !weighted) || is_thorough())
                    check_along(test_context(AS_IT_IS), &views[v], along, weighted, from_device);
        }
}

static void arrays_that_do_not_match_are_refused(void) {
    const clhist_axis axes[] = {INTEGERS(0, 1), REGULAR(3, 0, 3)};
    clhist_histogram *histogram = CREATE(NULL, 2, axes, .weighted = true);
    const double numbers[6] = {0};
    clhist_array wide = {numbers, CLHIST_F64, 2, (uint64_t[]){2, 3}};
    clhist_array tall = {numbers, CLHIST_F64, 2, (uint64_t[]){3, 2}};
    clhist_array flat = {numbers, CLHIST_F64, 1, (uint64_t[]){6}};
    ASSERT_FAILS(clhist_histogram_fill_along(histogram, &wide, &tall, 1), CLHIST_ERROR_ARGUMENT,
                 "3 by 2");
    ASSERT_FAILS(clhist_histogram_fill_along(histogram, &flat, NULL, 1), CLHIST_ERROR_ARGUMENT,
                 "2 axes");
    ASSERT_FAILS(clhist_histogram_fill_along(histogram, &wide, NULL, 2), CLHIST_ERROR_ARGUMENT,
                 "`along`");
    tall.type = 0;
    ASSERT_FAILS(clhist_histogram_fill_along(histogram, &wide, &tall, 1), CLHIST_ERROR_ARGUMENT,
                 "no type");
    CU_ASSERT(has_totals(histogram, TOTALS(0)));
    clhist_histogram_destroy(histogram);
}

/* ---- Memory ---- */

static void input_larger_than_the_device_streams_through(void) {
    spy_on_opencl();
    ramp input = ramp_create(test_rows(400000), 40);
    for (test_mode mode = AS_IT_IS; mode <= AS_GPU; mode++) {
        clhist_context *context = tuned_context(mode, "buffer_bytes=1048576");
        clhist_histogram *histogram = CREATE(context, 1, &input.axis, .weighted = true);
        spy.largest_buffer = 0;
        ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
        CU_ASSERT(holds_ramp(histogram, &input, input.rows, 1));
        CU_ASSERT(spy.largest_buffer > 0 && spy.largest_buffer <= MIB(1));
        clhist_histogram_destroy(histogram);
        clhist_context_destroy(context);
    }
    ramp_free(&input);
}

static void a_refill_allocates_and_compiles_nothing(void) {
    spy_on_opencl();
    ramp input = ramp_create(test_rows(3000), 40);
    for (test_mode mode = AS_IT_IS; mode <= AS_GPU; mode++) {
        clhist_context *context = test_context(mode);
        clhist_cl_column samples = {buffer_on_device(context, input.samples.data, input.rows * 8),
                                    0, CLHIST_F64};
        clhist_histogram *histogram = CREATE(context, 1, &input.axis);
        uint64_t made = 0;
        /* The first rounds set up the ring of upload buffers. */
        for (int round = 0; round < 10; round++) {
            if (round == 4)
                made = spy.calls[FAULT_IN_ALLOCATION] + spy.buffers + spy.builds + spy.kernels;
            ASSERT_OK(clhist_histogram_reset(histogram));
            ASSERT_OK(
                clhist_cl_histogram_fill(histogram, CL_BATCH(input.rows, &samples), 0, NULL, NULL));
            /* Host memory that is read in place needs a cl_mem around it each time. */
            if (mode == AS_GPU)
                ASSERT_OK(ramp_fill(&input, histogram, 0, input.rows));
        }
        CU_ASSERT(spy.calls[FAULT_IN_ALLOCATION] > 0);
        CU_ASSERT_EQUAL(spy.calls[FAULT_IN_ALLOCATION] + spy.buffers + spy.builds + spy.kernels,
                        made);
        CU_ASSERT(holds_ramp(histogram, &input, input.rows, mode == AS_GPU ? 2 : 1));

        uint64_t builds = spy.builds;
        clhist_histogram *shifted = CREATE(context, 1, &REGULAR(37, -3, 50));
        ASSERT_OK(ramp_fill(&input, shifted, 0, input.rows));
        CU_ASSERT_EQUAL(spy.builds, builds);
        clhist_histogram_destroy(shifted);
        clhist_histogram_destroy(histogram);
        cl.ReleaseMemObject(samples.buffer);
    }
    ramp_free(&input);
}

static uint64_t peak_while_filling(clhist_histogram *histogram, const ramp *input, int fills) {
    spy.largest_block = spy.largest_buffer = 0;
    for (int f = 0; f < fills; f++)
        ASSERT_OK(ramp_fill(input, histogram, 0, input->rows));
    uint64_t cells;
    ASSERT_OK(clhist_histogram_cells(histogram, &cells));
    CU_ASSERT_EQUAL(cells, input->rows);
    return MAX(spy.largest_block, spy.largest_buffer);
}

static void sparse_memory_follows_the_cells_not_the_fills(void) {
    clhist_context *context = test_context(AS_IT_IS);
    spy_on_opencl();
    ramp input = ramp_create(5000, 100000);
    const char *const methods[] = {NULL, "auto", "sort"};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        clhist_histogram *histogram =
            CREATE(m ? context : NULL, 1, &DISTINCT, .method = methods[m]);
        uint64_t early = peak_while_filling(histogram, &input, 40);
        CU_ASSERT(peak_while_filling(histogram, &input, 200) < 2 * early);
        CU_ASSERT(has_totals(histogram, TOTALS(240 * input.rows)));
        clhist_histogram_destroy(histogram);
    }
    ramp_free(&input);
}

static void many_sparse_histograms_take_memory_for_their_cells(void) {
    enum {
        FIRST = 20,
        ALL = 120
    };
    clhist_context *context = test_context(AS_IT_IS);
    spy_on_opencl();
    ramp input = ramp_create(test_rows(20000), 100);
    const char *const methods[] = {"auto", "sort"};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        clhist_histogram *histograms[ALL];
        int64_t before = 0;
        for (int h = 0; h < ALL; h++) {
            if (h == FIRST)
                before = spy.live_buffer_bytes;
            histograms[h] = CREATE(context, 1, &input.axis, .sparse = true, .method = methods[m]);
            ASSERT_OK(ramp_fill(&input, histograms[h], 0, input.rows / 2));
            ASSERT_OK(
                ramp_fill(&input, histograms[h], input.rows / 2, input.rows - input.rows / 2));
        }
        CU_ASSERT(spy.live_buffer_bytes - before < (int64_t)((ALL - FIRST) * KIB(4)));
        for (int h = 0; h < ALL; h++) {
            CU_ASSERT(holds_ramp(histograms[h], &input, input.rows, 1));
            CU_ASSERT(histograms[h]->shards.home.capacity <= 400);
            clhist_histogram_destroy(histograms[h]);
        }
    }
    ramp_free(&input);
}

SUITE("buffers", TEST(a_fill_on_the_callers_queue_waits_for_its_events),
      TEST(cells_are_read_into_a_buffer), TEST(bad_buffers_and_queues_are_refused),
      TEST(one_histogram_for_each_row_or_column), TEST(arrays_that_do_not_match_are_refused),
      TEST(input_larger_than_the_device_streams_through),
      TEST(a_refill_allocates_and_compiles_nothing),
      TEST(sparse_memory_follows_the_cells_not_the_fills),
      TEST(many_sparse_histograms_take_memory_for_their_cells))
