#include "io/error.h"

#include "io/printable.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void failure_set(failure *error, exit_status status, const char *format, ...) {
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error->status = status;
    error->cause_count = 0;
    text_printable_message(error->message, sizeof error->message, text);
}

void failure_set_errno(failure *error, const char *format, ...) {
    int number = errno;
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    failure_set(error, STATUS_BAD_INPUT, "%s: %s", text, strerror(number));
    failure_add_cause(error, number == ENOMEM ? CAUSE_OUT_OF_MEMORY : CAUSE_NONE, NULL);
}

void failure_add_cause(failure *error, cause_code code, const char *argument) {
    if (code == CAUSE_NONE || error->cause_count == MAX_CAUSES)
        return;
    failure_cause *added = &error->causes[error->cause_count++];
    added->code = code;
    snprintf(added->argument, sizeof added->argument, "%s", argument ? argument : "");
}

bool failure_has_cause(const failure *error, cause_code code) {
    for (size_t i = 0; i < error->cause_count; i++)
        if (error->causes[i].code == code)
            return true;
    return false;
}

void failure_prefix(failure *error, const char *format, ...) {
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t cause_count = error->cause_count;
    failure_set(error, error->status, "%s%s", text, error->message);
    error->cause_count = cause_count;
}

void failure_set_library(failure *error, clhist_status status) {
    exit_status result = STATUS_DEVICE;
    if (status == CLHIST_ERROR_ARGUMENT || status == CLHIST_ERROR_TOO_LARGE)
        result = STATUS_USAGE;
    else if (status == CLHIST_ERROR_MEMORY)
        result = STATUS_BAD_INPUT;
    failure_set(error, result, "%s", clhist_last_error());
    failure_add_cause(error, status == CLHIST_ERROR_MEMORY ? CAUSE_OUT_OF_MEMORY : CAUSE_NONE,
                      NULL);
}
