#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[MESSAGE_BYTES];
static _Thread_local int32_t axis_at_fault = -1;

void set_message(const char *format, ...) {
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
    axis_at_fault = -1;
}

clhist_status blame_axis(uint32_t index, clhist_status status) {
    if (status != CLHIST_OK)
        axis_at_fault = (int32_t)index;
    return status;
}

int32_t clhist_last_error_axis(void) {
    return axis_at_fault;
}

const char *clhist_last_error(void) {
    return message;
}
