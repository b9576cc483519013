#include "cli/remedies.h"

#include <stdio.h>

/* The new message for each cause. "%m" is the message so far, and "%s" the cause's argument. */
static const char *const wordings[CAUSE_COUNT] = {
    /* Saved results, writers and plots */
    [CAUSE_NOT_A_SAVED_RESULT] = "%m; save one with -o NAME.npz or -o NAME.json",
};

static void expand(const failure_cause *cause, const char *message, char *out, size_t capacity) {
    size_t used = 0;
    for (const char *next = wordings[cause->code]; *next && used < capacity; next++) {
        char literal[] = {*next, '\0'};
        const char *part = *next != '%' ? literal : *++next == 'm' ? message : cause->argument;
        used += (size_t)snprintf(out + used, capacity - used, "%s", part);
    }
}

void remedies_add(failure *report) {
    size_t count = report->cause_count;
    for (size_t i = 0; i < count; i++) {
        char text[sizeof report->message];
        expand(&report->causes[i], report->message, text, sizeof text);
        failure_set(report, report->status, "%s", text);
    }
}
