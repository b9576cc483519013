#include "api/context.h"

#include <stdlib.h>

#include "backend/device/process.h"
#include "backend/device/strategies/table.h"
#include "core/sized.h"
#include "core/util.h"
#include "schedule/automatic.h"
#include "system/clock.h"

const char *clhist_version(void) {
    return CLHIST_VERSION;
}

const char *clhist_method_name(uint32_t index) {
    return strategy_at(index) ? strategy_at(index)->name : NULL;
}

const char *clhist_method_summary(uint32_t index) {
    return strategy_at(index) ? strategy_at(index)->summary : NULL;
}

clhist_status clhist_device_count(uint32_t *count) {
    REQUIRE_POINTER(count);
    device_list found;
    TRY(list_devices(&found));
    *count = found.count;
    return CLHIST_OK;
}

clhist_status clhist_device_describe(uint32_t index, clhist_device_info *info) {
    device_list found;
    TRY(list_devices(&found));
    TRY(check_device_number(&found, index));
    return SIZED_WRITE(info, found.infos[index]);
}

const char *clhist_device_advice(clhist_device_kind kind) {
    advise_on_missing_device(kind);
    return clhist_last_error();
}

clhist_status context_allocate(const clhist_context_options *options, clhist_context **context) {
    REQUIRE_POINTER(context);
    *context = NULL;
    clhist_context_options settings = {0};
    if (options)
        TRY(SIZED_READ(settings, options));
    clhist_context *made = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY("a context");
    made->references = 1;
    made->options = settings;
    pthread_mutex_init(&made->lock, NULL);
    *context = made;
    return CLHIST_OK;
}

clhist_context *context_retain(clhist_context *context) {
    if (context)
        context->references++;
    return context;
}

void clhist_context_destroy(clhist_context *context) {
    if (!context || --context->references > 0)
        return;
    for (uint32_t d = 0; d < context->device_count; d++)
        device_close(context->devices[d]);
    pthread_mutex_destroy(&context->lock);
    free(context);
}

clhist_status context_open(clhist_context *context, uint32_t number) {
    TRY(device_open(&opencl_driver, number, &context->options,
                    &context->devices[context->device_count]));
    context->device_count++;
    return CLHIST_OK;
}

static clhist_status open_named(clhist_context *context, const char *name) {
    if (strcmp(name, "serial") == 0)
        return CLHIST_OK;
    context->is_auto = strcmp(name, "auto") == 0 && !context->options.require_opencl;
    if (context->is_auto)
        return CLHIST_OK;
    double start = seconds_now();
    device_choice choice;
    TRY(select_devices(name, &choice));
    for (uint32_t d = 0; d < choice.count; d++)
        TRY(context_open(context, choice.numbers[d]));
    context->startup_seconds = seconds_now() - start;
    return CLHIST_OK;
}

static clhist_status finish_creating(clhist_context **context, clhist_status status) {
    (*context)->options.device = NULL;
    if (status != CLHIST_OK) {
        clhist_context_destroy(*context);
        *context = NULL;
    }
    return status;
}

clhist_status clhist_context_create(const clhist_context_options *options,
                                    clhist_context **context) {
    TRY(context_allocate(options, context));
    const char *name = (*context)->options.device;
    if (!name)
        name = getenv("CLHIST_DEVICE");
    return finish_creating(context, open_named(*context, name && *name ? name : "auto"));
}

clhist_status context_on_queue(const device_driver *driver, void *native_queue,
                               const clhist_context_options *options, clhist_context **context) {
    TRY(context_allocate(options, context));
    clhist_status status =
        device_open_on_queue(driver, native_queue, &(*context)->options, (*context)->devices);
    (*context)->device_count = status == CLHIST_OK;
    return finish_creating(context, status);
}

clhist_status context_only_device(clhist_context *context, device **only) {
    REQUIRE(context_device_count(context) == 1 && !context->is_auto,
            "OpenCL buffers need a context on exactly one OpenCL device");
    *only = context->devices[0];
    return drivers_check_fork();
}

uint32_t clhist_context_device_count(clhist_context *context) {
    return context_device_count(context);
}

clhist_status clhist_context_describe_device(clhist_context *context, uint32_t index,
                                             clhist_device_info *info) {
    REQUIRE(index < context_device_count(context), "the context has no device %u", index);
    return SIZED_WRITE(info, context->devices[index]->link.traits.info);
}

const char *clhist_context_notice(clhist_context *context) {
    return context ? automatic_notice(context) : NULL;
}
