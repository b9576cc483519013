#include "schedule/context.h"

#include <stdio.h>
#include <stdlib.h>

#include "backend/device/choice.h"
#include "backend/device/process.h"
#include "system/clock.h"

clhist_status context_allocate(const clhist_context_options *options, clhist_context **context) {
    clhist_context *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY("a context");
    made->references = 1;
    made->options = *options;
    made->options.device = NULL;
    pthread_mutex_init(&made->lock, NULL);
    *context = made;
    return CLHIST_OK;
}

clhist_context *context_retain(clhist_context *context) {
    if (context)
        context->references++;
    return context;
}

void context_release(clhist_context *context) {
    if (!context || --context->references > 0)
        return;
    for (uint32_t d = 0; d < context->device_count; d++)
        device_close(context->devices[d]);
    pthread_mutex_destroy(&context->lock);
    free(context);
}

static void add_device(clhist_context *context, device *opened) {
    opened->programs.hook =
        (build_hook){context->options.on_build, context->options.on_build_state};
    context->devices[context->device_count] = opened;
    context->device_count++;
}

clhist_status context_open_numbered(clhist_context *context, const device_driver *driver,
                                    uint32_t number) {
    device *opened;
    TRY(device_open(driver, number, &context->options, &opened));
    add_device(context, opened);
    return CLHIST_OK;
}

clhist_status context_open_named(clhist_context *context, const char *name) {
    if (strcmp(name, "serial") == 0)
        return CLHIST_OK;
    context->is_auto = strcmp(name, "auto") == 0 && !context->options.require_opencl;
    if (context->is_auto || strcmp(name, "host") == 0)
        return host_settings_init(&context->host, context->options.threads);
    double start = seconds_now();
    device_choice choice;
    TRY(select_devices(name, &choice));
    for (uint32_t d = 0; d < choice.count; d++)
        TRY(context_open_numbered(context, &opencl_driver, choice.numbers[d]));
    context->startup_seconds = seconds_now() - start;
    return CLHIST_OK;
}

clhist_status context_open_on_queue(clhist_context *context, const device_driver *driver,
                                    void *native_queue) {
    device *opened;
    TRY(device_open_on_queue(driver, native_queue, &context->options, &opened));
    add_device(context, opened);
    return CLHIST_OK;
}

/* A GPU that shares the host's memory is bound by the same bandwidth, and is passed over. */
static clhist_status open_best_gpu(clhist_context *context) {
    device_choice choice;
    device_list found;
    TRY(select_devices("gpu", &choice));
    TRY(list_devices(&found));
    if (found.infos[choice.numbers[0]].shares_host_memory)
        return CLHIST_OK;
    return context_open_numbered(context, &opencl_driver, choice.numbers[0]);
}

/* A child of fork() may have inherited the lock from another thread, so nobody waits for it. */
bool context_open_gpu(clhist_context *context) {
    if (context->device_count || pthread_mutex_trylock(&context->lock) != 0)
        return context->device_count;
    double start = seconds_now();
    clhist_status status = context->device_count ? CLHIST_OK : open_best_gpu(context);
    context->startup_seconds += seconds_now() - start;
    context->has_no_gpu = context->device_count == 0;
    pthread_mutex_unlock(&context->lock);
    if (status != CLHIST_OK)
        context_note_failure(context);
    return context->device_count;
}

void context_note_failure(clhist_context *context) {
    if (pthread_mutex_trylock(&context->lock) != 0)
        return;
    if (!context->has_notice)
        snprintf(context->notice, sizeof context->notice, "%s", clhist_last_error());
    context->has_notice = true;
    pthread_mutex_unlock(&context->lock);
}

backend context_backend(clhist_context *context, uint32_t number) {
    if (number != PROCESSOR)
        return (backend){&device_backend, context->devices[number]};
    return context && context->host.code ? (backend){&host_backend, &context->host}
                                         : (backend){&serial_backend};
}

clhist_status context_only_device(clhist_context *context, device **only) {
    REQUIRE(context_is_on_devices(context) && context->device_count == 1,
            "OpenCL buffers need a context on exactly one OpenCL device");
    *only = context->devices[0];
    return drivers_check_fork();
}
