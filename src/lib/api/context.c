/* The public calls on devices and contexts. */
#include <stdlib.h>

#include "api/on_device.h"
#include "backend/device/choice.h"
#include "backend/device/strategies/table.h"
#include "core/sized.h"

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

clhist_status context_on_queue(const device_driver *driver, void *native_queue,
                               const clhist_context_options *options, clhist_context **context) {
    REQUIRE_POINTER(context);
    *context = NULL;
    clhist_context_options settings = {0};
    if (options)
        TRY(SIZED_READ(settings, options));
    const char *name = settings.device ? settings.device : getenv("CLHIST_DEVICE");
    clhist_context *made;
    TRY(context_allocate(&settings, &made));
    clhist_status status = driver ? context_open_on_queue(made, driver, native_queue)
                                  : context_open_named(made, name && *name ? name : "auto");
    if (status == CLHIST_OK)
        *context = made;
    else
        context_release(made);
    return status;
}

clhist_status clhist_context_create(const clhist_context_options *options,
                                    clhist_context **context) {
    return context_on_queue(NULL, NULL, options, context);
}

void clhist_context_destroy(clhist_context *context) {
    context_release(context);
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
    return context && context->has_notice ? context->notice : NULL;
}
