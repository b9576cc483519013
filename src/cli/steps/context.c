#include "cli/steps/context.h"

#include "cli/options/arguments.h"
#include "io/printable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *context_device(const char *device) {
    device = device ? device : getenv("CLHIST_DEVICE");
    return device && *device ? device : "auto";
}

/* The line takes the place of any line of progress, and is wiped afterwards. */
static void tell_of_build(void *state, const char *device_name, bool is_done) {
    (void)state;
    char shown[48];
    if (is_done)
        fputs("\r\033[K", stderr);
    else
        fprintf(stderr, "\r\033[Kbuilding kernels for %s",
                text_printable(shown, sizeof shown, device_name));
}

bool context_for(const cli_options *options, const char *device, uint64_t expected_rows,
                 clhist_context **context, failure *error) {
    bool generated = options->command == COMMAND_GENERATE || options->command == COMMAND_BENCH;
    clhist_context_options wanted = {
        .size = sizeof wanted,
        .device = context_device(device),
        .require_opencl = generated || options->check || options->method,
        .profile = options->profile,
        .threads = (uint32_t)options->threads,
        .expected_rows = expected_rows,
        .on_build = !options->quiet && isatty(STDERR_FILENO) ? tell_of_build : NULL};
    *context = NULL;
    return strcmp(wanted.device, "serial") == 0 ||
           library_ok(clhist_context_create(&wanted, context), error);
}

void context_name(clhist_context *context, char *name, size_t capacity) {
    uint32_t count = context ? clhist_context_device_count(context) : 0;
    snprintf(name, capacity, "%s", count > 0 ? "" : context ? "host" : "serial C");
    for (uint32_t i = 0; i < count; i++) {
        clhist_device_info info = {.size = sizeof info};
        if (clhist_context_describe_device(context, i, &info) == CLHIST_OK)
            text_append(name, capacity, "%s%s", i > 0 ? " + " : "", info.name);
    }
}

void context_print_notice(clhist_context *context) {
    const char *notice = clhist_context_notice(context);
    char shown[2048];
    if (notice)
        fprintf(stderr, "clhist: note: %s\n", text_printable_message(shown, sizeof shown, notice));
}

void context_print_agreement(const cli_options *options, clhist_context *context) {
    if (!options->check || options->quiet)
        return;
    char name[256];
    context_name(context, name, sizeof name);
    fprintf(stderr, "check passed: %s agrees with the serial reference\n", name);
}
