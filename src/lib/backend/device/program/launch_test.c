#include "backend/device/program/launch_test.h"

#include "backend/device/program/call.h"
#include "core/error.h"

enum {
    GROUP = 16,
    GROUPS = 3,
    ITEMS = GROUP * GROUPS
};

/* What cl/common/launch_test.cl writes for each work-item. */
typedef struct sighting {
    uint64_t opposite, items, groups, sum;
} sighting;

static clhist_status run_test(const work_queue *queue, driver_kernel *kernel,
                              device_buffer *result) {
    static const uint32_t packet[] = {20, 7, 300};
    sighting seen[ITEMS];
    TRY(buffer_reserve(queue, result, sizeof seen));
    TRY(buffer_clear(queue, result, sizeof seen));
    kernel_call test = {kernel};
    pass_32(&test, 1);
    pass_buffer(&test, result);
    pass_bytes(&test, packet, sizeof packet);
    pass_64(&test, UINT64_C(4000000000000));
    TRY(call_run(&test, queue, GROUPS, GROUP));
    TRY(buffer_read(queue, result, 0, sizeof seen, seen));
    for (uint64_t i = 0; i < ITEMS; i++) {
        sighting right = {i ^ (GROUP - 1), ITEMS, GROUPS, UINT64_C(4000000000321)};
        if (memcmp(&seen[i], &right, sizeof right) != 0)
            return FAIL(CLHIST_ERROR_DEVICE,
                        "a test kernel from OpenCL went wrong under %s on %s; copy the samples to "
                        "the host, and report the driver's version",
                        queue->link->traits.info.driver, queue->link->traits.info.name);
    }
    return CLHIST_OK;
}

static clhist_status test_kernel(void *state, const kernel_set *made) {
    const work_queue *queue = state;
    device_buffer result = {0};
    clhist_status status = run_test(queue, made->kernels[0], &result);
    buffer_free(queue, &result);
    return status;
}

clhist_status test_launching(program_set *programs, const work_queue *queue) {
    kernel_request request = {.may_build = true, .test = test_kernel, .state = (void *)queue};
    spec_for_columns(&queue->link->traits, &(batch_form){.types = {CLHIST_U32}},
                     "common/launch_test.cl", (kernel_spec){"test_launch", GROUP}, 1,
                     &request.spec);
    kernel_set made;
    TRY(kernels_create(programs, &request, &made));
    kernels_release(queue->link, &made);
    return CLHIST_OK;
}
