#include "engine/fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/device/opencl/loader.h"
#include "schedule/context.h"

static void give_up(const char *what) {
    fprintf(stderr, "\n%s: %s\n", what, clhist_last_error());
    exit(1);
}

static uint64_t number_from_environment(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

bool tests_use_cuda(void) {
    const char *name = getenv("CLHIST_TEST_DEVICE");
    return name && strcmp(name, "cuda") == 0;
}

bool is_thorough(void) {
    return getenv("CLHIST_TEST_TRIALS");
}

uint64_t test_trials(uint64_t usual) {
    return number_from_environment("CLHIST_TEST_TRIALS", usual);
}

uint64_t test_seed(void) {
    return number_from_environment("CLHIST_TEST_SEED", 1);
}

/* The small sizes make a few thousand rows stream, grow tables and take several launches. */
#define SMALL_GPU                                                                                  \
    "cpu_like=0,builtins=0,unvectorised=0,zero_copy=0,width=4,unroll=1,group=16,groups_per_unit="  \
    "2,tile_group=16,"                                                                             \
    "tile_vectors=2,digit_bits=4,sort_keys=3,listed_slots=1,hash_slots=128,hash_bytes=65536,"      \
    "exact_bytes=4096,"                                                                            \
    "launch_rows=4096,staging_bytes=65536,large_local_bytes=0,local_bytes=32768"

static bool compiles_slowly(void) {
    clhist_device_info info = test_device();
    return strstr(info.platform, "Portable Computing Language") || strstr(info.platform, "Intel");
}

clhist_status try_context(test_mode mode, const char *tune, cl_command_queue queue,
                          clhist_context **context) {
    static const char *const settings[] = {"", "", SMALL_GPU, SMALL_GPU ",fp64=0,atomics64=0"};
    bool is_quick = mode != AS_SHIPPED && !is_thorough() && compiles_slowly();
    char before[512] = "";
    char all[1024] = "";
    const char *given = getenv("CLHIST_TUNE");
    append_text(before, sizeof before, "%s", given ? given : "");
    const char *parts[] = {before, is_quick ? "unoptimised=1" : "", settings[mode], tune};
    for (size_t p = 0; p < COUNT_OF(parts); p++)
        append_text(all, sizeof all, "%s%s", *all && *parts[p] ? "," : "", parts[p]);
    const char *name = getenv("CLHIST_TEST_DEVICE");
    clhist_context_options options = {sizeof options, name ? name : "cpu"};
    setenv("CLHIST_TUNE", all, 1);
    clhist_status status = queue              ? clhist_cl_context_create(queue, &options, context)
                           : tests_use_cuda() ? clhist_cuda_context_create(0, &options, context)
                                              : clhist_context_create(&options, context);
    setenv("CLHIST_TUNE", before, 1);
    return status;
}

clhist_context *tuned_context(test_mode mode, const char *tune) {
    clhist_context *context;
    if (try_context(mode, tune, NULL, &context) != CLHIST_OK)
        give_up("the tests need an OpenCL device");
    return context;
}

clhist_context *test_context(test_mode mode) {
    static clhist_context *contexts[TEST_MODES];
    if (mode == AS_IT_IS && (is_thorough() || !compiles_slowly()))
        mode = AS_SHIPPED;
    if (!contexts[mode])
        contexts[mode] = tuned_context(mode, "");
    return contexts[mode];
}

clhist_device_info test_device(void) {
    clhist_device_info info = {sizeof info};
    clhist_context *context = test_context(AS_SHIPPED);
    if (context_device_count(context) &&
        clhist_context_describe_device(context, 0, &info) != CLHIST_OK)
        give_up("describing the device");
    return info;
}

device *device_of(const clhist_context *context) {
    return context->devices[0];
}

bool has_fp64(const clhist_context *context) {
    return !context_device_count(context) || device_of(context)->link.traits.tuned.fp64;
}

bool has_atomics64(const clhist_context *context) {
    return !context_device_count(context) || device_of(context)->link.traits.tuned.atomics64;
}

cl_command_queue queue_of(clhist_context *context) {
    cl_command_queue queue;
    if (clhist_cl_context_queue(context, &queue) != CLHIST_OK)
        give_up("asking for the queue");
    return queue;
}

cl_context owner_of(clhist_context *context) {
    cl_context owner = NULL;
    cl.GetCommandQueueInfo(queue_of(context), CL_QUEUE_CONTEXT, sizeof owner, &owner, NULL);
    return owner;
}

uint64_t test_rows(uint64_t wanted) {
    return test_device().kind == CLHIST_DEVICE_OTHER ? MIN(wanted, 1500 + wanted % 97) : wanted;
}

uint64_t random_bits(uint64_t *state) {
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return bits ^ bits >> 32;
}

uint64_t random_below(uint64_t *state, uint64_t limit) {
    return random_bits(state) % MAX(limit, 1);
}

double random_unit(uint64_t *state) {
    return (double)(random_bits(state) >> 11) * 0x1p-53;
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(MAX(count, 1), MAX(size, 1));
    if (!memory)
        give_up("out of memory");
    return memory;
}

void make_temporary_folder(char *path, size_t size) {
    const char *parent = getenv("TMPDIR");
    snprintf(path, size, "%s/clhist-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(path))
        give_up("making a temporary folder");
}

static int remove_file(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

void remove_temporary_folder(const char *path) {
    if (nftw(path, remove_file, 8, FTW_DEPTH | FTW_PHYS) != 0)
        give_up("removing a temporary folder");
}

cl_mem buffer_on_device(clhist_context *context, const void *bytes, size_t size) {
    cl_mem buffer = cl.CreateBuffer(owner_of(context), bytes ? CL_MEM_COPY_HOST_PTR : 0, size,
                                    (void *)bytes, NULL);
    if (!buffer)
        give_up("creating a buffer");
    return buffer;
}

void *copy_on_device(clhist_context *context, const void *bytes, size_t size) {
    driver_memory *memory;
    if (ON_QUEUE(allocate, &device_of(context)->queue, MAX(size, 1), size ? bytes : NULL,
                 &memory) != CLHIST_OK)
        give_up("copying to the device");
    return memory;
}

void release_on_device(clhist_context *context, void *memory) {
    ON_LINK(release_memory, &device_of(context)->link, memory);
}

bool has_status(clhist_status found, clhist_status expected) {
    if (found != expected)
        printf("\nstatus %d in place of %d: %s\n", found, expected,
               found ? clhist_last_error() : "no error");
    return found == expected;
}

bool error_mentions(const char *words) {
    bool does = strstr(clhist_last_error(), words);
    if (!does)
        printf("\n\"%s\" is not in: %s\n", words, clhist_last_error());
    return does;
}

clhist_histogram *create_histogram(clhist_context *context, clhist_histogram_options options) {
    clhist_histogram *histogram;
    options.size = sizeof options;
    if (clhist_histogram_create(context, &options, &histogram) != CLHIST_OK)
        give_up("creating a histogram");
    return histogram;
}
