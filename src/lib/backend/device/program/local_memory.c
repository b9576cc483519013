#include "backend/device/program/local_memory.h"

#include "backend/device/cache/costs.h"
#include "backend/device/program/call.h"
#include "core/error.h"
#include "core/util.h"

static clhist_status run_test(const work_queue *queue, driver_kernel *kernel, device_buffer *result,
                              uint64_t groups, uint32_t *words_right) {
    TRY(buffer_reserve(queue, result, sizeof *words_right));
    TRY(buffer_clear(queue, result, sizeof *words_right));
    kernel_call test = {kernel};
    pass_buffer(&test, result);
    TRY(call_run(&test, queue, groups, queue->link->traits.tuned.group));
    return buffer_read(queue, result, 0, sizeof *words_right, words_right);
}

/* A build that fails leaves nothing in the cache, and would start a borrowed compiler in every
 * process. So that is noted, if the device is otherwise well. */
static bool builds(program_set *programs, const work_queue *queue, const kernel_request *request,
                   kernel_set *made) {
    bool takes_notes = queue->link->driver->borrows_compiler;
    cache_key refusal = key_of_device(queue->link);
    key_add_text(&refusal, request->spec.preamble);
    if (takes_notes && cache_has(refusal))
        return false;
    clhist_status status = kernels_create(programs, request, made);
    if (takes_notes && status == CLHIST_ERROR_DEVICE && ON_QUEUE(finish, queue) == CLHIST_OK)
        cache_write(refusal, "", 0);
    return status == CLHIST_OK && !made->smaller_group;
}

static bool has_local_bytes(program_set *programs, const work_queue *queue, uint64_t bytes) {
    const device_traits *traits = &queue->link->traits;
    kernel_request request = {.may_build = true};
    spec_for_columns(traits, &(batch_form){.types = {CLHIST_U32}}, "common/local_memory_test.cl",
                     (kernel_spec){"test_local_memory", traits->tuned.group}, 1, &request.spec);
    spec_define(&request.spec, "LOCAL_WORDS", bytes / 4);
    kernel_set made;
    if (!builds(programs, queue, &request, &made))
        return false;
    device_buffer result = {0};
    uint64_t groups = 2 * traits->tuned.units;
    uint32_t words_right = 0;
    clhist_status status = run_test(queue, made.kernels[0], &result, groups, &words_right);
    buffer_free(queue, &result);
    kernels_release(queue->link, &made);
    return status == CLHIST_OK && words_right == (uint32_t)(groups * (bytes / 4));
}

uint64_t prove_local_bytes(program_set *programs) {
    const tuning *tuned = &programs->link->traits.tuned;
    work_queue queue = {programs->link};
    if (ON_LINK(create_queue, queue.link, &queue.native) != CLHIST_OK)
        return tuned->local_bytes;
    uint64_t bytes = tuned->large_local_bytes;
    /* Each try is a quarter smaller, which comes close to the usual sizes of hardware. */
    while (bytes > tuned->local_bytes && !has_local_bytes(programs, &queue, bytes))
        bytes -= bytes / 4;
    ON_QUEUE(release_queue, &queue);
    return MAX(bytes, tuned->local_bytes);
}
