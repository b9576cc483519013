/* How the command's layers report a failure: they return false and fill in a `failure`, and only
 * main() prints it. */
#ifndef IO_ERROR_H
#define IO_ERROR_H

#include "io/causes.h"

#include <clhist.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum exit_status {
    STATUS_DONE = 0,
    STATUS_BAD_INPUT = 1, /* or an I/O failure */
    STATUS_USAGE = 2,
    STATUS_DEVICE = 3,
    STATUS_DIFFERENCE = 4
} exit_status;

enum {
    MAX_CAUSES = 5
};

typedef struct failure_cause {
    cause_code code;
    char argument[1536]; /* what its remedy quotes */
} failure_cause;

/* A warning or a note is one of these too, with STATUS_DONE. */
typedef struct failure {
    exit_status status;
    char message[2048]; /* no "clhist: " before, no newline after */
    size_t cause_count;
    failure_cause causes[MAX_CAUSES]; /* in the order in which their remedies are to be added */
} failure;

/* The message is made printable, but for its newlines, so that text from a file cannot drive the
 * terminal. The arguments may include the earlier message, but the earlier causes are dropped. */
void failure_set(failure *error, exit_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The message is followed by ": " and the meaning of errno. */
void failure_set_errno(failure *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* These follow a failure_set(). Adding CAUSE_NONE does nothing. */
void failure_add_cause(failure *error, cause_code code, const char *argument /* or NULL */);
bool failure_has_cause(const failure *error, cause_code code);

/* Puts text before the message, and keeps the causes. */
void failure_prefix(failure *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

void failure_set_library(failure *error, clhist_status status);

static inline bool failure_result(void) {
    return false;
}

/* Each is false, for `return fail(...)`. They are macros so that static analysis can see that. */
#define fail(error, status, ...) (failure_set(error, status, __VA_ARGS__), failure_result())
#define fail_input(error, ...) fail(error, STATUS_BAD_INPUT, __VA_ARGS__)
#define fail_usage(error, ...) fail(error, STATUS_USAGE, __VA_ARGS__)
#define fail_because(error, status, code, argument, ...)                                           \
    (failure_set(error, status, __VA_ARGS__), failure_add_cause(error, code, argument),            \
     failure_result())
#define fail_errno(error, ...) (failure_set_errno(error, __VA_ARGS__), failure_result())
#define fail_memory(error)                                                                         \
    fail_because(error, STATUS_BAD_INPUT, CAUSE_OUT_OF_MEMORY, NULL, "out of memory")
#define fail_feature(error, feature, package)                                                      \
    fail_input(error, "this clhist was built without %s; install %s and build it again", feature,  \
               package)

/* Whether a library call succeeded. If not, takes its message and the exit status that fits. */
static inline bool library_ok(clhist_status status, failure *error) {
    if (status != CLHIST_OK)
        failure_set_library(error, status);
    return status == CLHIST_OK;
}

#endif
