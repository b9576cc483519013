/* An input with one query on it, as most commands have. */
#ifndef TESTS_INPUT_ONE_QUERY_H
#define TESTS_INPUT_ONE_QUERY_H

#include "io/query/query.h"
#include "io/read/input.h"

typedef struct one_query {
    typed_names names;
    input *in;
    query *asked;
} one_query;

/* Close it even after a failure. */
static inline bool one_query_open(input_options options, const query_options *wanted,
                                  one_query *self, failure *error) {
    *self = (one_query){0};
    if (!roles_list_names(wanted, &self->names, error))
        return false;
    options.read.text.expected_names = self->names;
    return input_open(&options, &self->in, error) &&
           query_create(wanted, input_selection(self->in), &self->asked, error) &&
           input_start(self->in, error);
}

static inline bool one_query_next(one_query *self, clhist_batch *batch, failure *error) {
    const block *rows;
    return input_next(self->in, &rows, error) && query_apply(self->asked, rows, batch, error);
}

static inline void one_query_close(one_query *self) {
    query_destroy(self->asked);
    input_close(self->in);
    free(self->names.memory.data);
}

#endif
