/* What the engine's tests share: devices, random numbers and assertions.
 *
 * $CLHIST_TEST_DEVICE names the device (default "cpu"; "cuda" is the first GPU through CUDA), and a
 * test fails if it is absent. $CLHIST_TEST_SEED replays or varies the random tests.
 * $CLHIST_TEST_TRIALS lengthens them, and setting it at all makes a run thorough: more kernel
 * variants, all of them optimised. */
#ifndef TESTS_ENGINE_FIXTURE_H
#define TESTS_ENGINE_FIXTURE_H

#include <CUnit/Basic.h>

#include "clhist_cl.h"
#include "clhist_cuda.h"
#include "core/util.h"

/* Compiling dominates the time on PoCL and Intel's runtime, so there all but the first are built
 * without optimisation, unless the run is thorough. */
typedef enum test_mode {
    AS_SHIPPED,
    AS_IT_IS,
    AS_GPU,      /* made to work as a GPU does */
    AS_WEAK_GPU, /* and with neither fp64 nor 64-bit atomics */
    TEST_MODES
} test_mode;

/* Kept until the program ends, so that each kernel is built once. */
clhist_context *test_context(test_mode mode);

/* For the caller to destroy. `tune` is added to $CLHIST_TUNE and the mode's own settings.
 * `queue` may be NULL. */
clhist_status try_context(test_mode mode, const char *tune, cl_command_queue queue,
                          clhist_context **context);
clhist_context *tuned_context(test_mode mode, const char *tune);

bool tests_use_cuda(void);
clhist_device_info test_device(void);
bool has_fp64(const clhist_context *context);
bool has_atomics64(const clhist_context *context);

struct device *device_of(const clhist_context *context);
cl_command_queue queue_of(clhist_context *context);
cl_context owner_of(clhist_context *context);

bool is_thorough(void);
uint64_t test_trials(uint64_t usual);
uint64_t test_seed(void);

/* `wanted`, or fewer on a simulator. */
uint64_t test_rows(uint64_t wanted);

uint64_t random_bits(uint64_t *state);
uint64_t random_below(uint64_t *state, uint64_t limit);
double random_unit(uint64_t *state);

/* Zeroed, and ends the program if there is no memory. */
void *allocate(size_t count, size_t size);

/* Removing takes all that is in it too. */
void make_temporary_folder(char *path, size_t size);
void remove_temporary_folder(const char *path);

/* Unless `bytes` is NULL, the buffer starts as a copy of them. */
cl_mem buffer_on_device(clhist_context *context, const void *bytes, size_t size);

/* A copy in the memory of either driver: a cl_mem, or an address on the GPU. */
void *copy_on_device(clhist_context *context, const void *bytes, size_t size);
void release_on_device(clhist_context *context, void *memory);

/* Prints the library's message if the status is another. */
bool has_status(clhist_status found, clhist_status expected);
bool error_mentions(const char *words);

#define ASSERT_OK(call) CU_ASSERT_FATAL(has_status(call, CLHIST_OK))
#define ASSERT_FAILS(call, status, words)                                                          \
    CU_ASSERT(has_status(call, status) && error_mentions(words))

/* CREATE(context, .rank = 1, ...) and BATCH(.rows = 3, ...) */
clhist_histogram *create_histogram(clhist_context *context, clhist_histogram_options options);
#define CREATE(context, ...) create_histogram(context, (clhist_histogram_options){0, __VA_ARGS__})
#define BATCH(...) (&(clhist_batch){sizeof(clhist_batch), __VA_ARGS__})
#define REGULAR(bins, lo, hi) ((clhist_axis){CLHIST_AXIS_REGULAR, bins, lo, hi})
#define INTEGERS(lo, hi) ((clhist_axis){CLHIST_AXIS_INTEGER, 0, lo, hi})
#define DISTINCT ((clhist_axis){CLHIST_AXIS_DISTINCT})

/* An array and its length, as two arguments. */
#define LIST(type, ...) (const type[]){__VA_ARGS__}, COUNT_OF(((const type[]){__VA_ARGS__}))
#define NUMBERS(...) LIST(double, __VA_ARGS__)
#define EDGES(...)                                                                                 \
    ((clhist_axis){CLHIST_AXIS_EDGES, COUNT_OF(((double[]){__VA_ARGS__})) - 1, 0, 0,               \
                   (const double[]){__VA_ARGS__}})
#define DOUBLES(...) ((clhist_column){(const double[]){__VA_ARGS__}, CLHIST_F64})

#endif
