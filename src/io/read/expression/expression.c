#include "io/read/expression/expression.h"

#include "io/read/expression/calculator.h"
#include "system/resources.h"
#include "system/threads.h"

#include <math.h>
#include <string.h>

enum {
    MAX_LANES = 64,
    LANE_ROWS = 32 * PIECE_ROWS, /* that a thread takes at once, and the fewest that repay one */
    CACHE_LINE = 64
};

/* What one thread works with. */
typedef struct lane {
    calculator *sums;
    double *inputs; /* one for each term */
    double *loaded; /* a piece for each of those that vary */
} lane;

struct expression {
    translation made;
    size_t varying_count;
    size_t *varying; /* the terms that are not constants */
    uint32_t threads, lane_count;
    lane lanes[MAX_LANES];
    buffer values, flags;
};

typedef struct evaluation {
    const expression *self;
    const block *rows;
    uint8_t *flags; /* of the rows that are kept; or with `values`, of those that are absent */
    double *values;
    uint64_t next_row;
} evaluation;

static term *terms_of(const expression *self) {
    return self->made.terms.data;
}

static bool add_lane(expression *self, failure *error) {
    lane *added = &self->lanes[self->lane_count++];
    size_t count = self->made.term_count;
    if (!self->made.needs_calculator)
        return true;
    /* The inputs are written for each row, so they share no line with another thread's memory. */
    size_t size = (count + self->varying_count * PIECE_ROWS) * sizeof(double);
    added->inputs = aligned_alloc(CACHE_LINE, (size / CACHE_LINE + 1) * CACHE_LINE);
    if (!added->inputs)
        return fail_memory(error);
    added->loaded = added->inputs + count;
    for (size_t i = 0; i < count; i++)
        added->inputs[i] = terms_of(self)[i].constant;
    return calculator_create(self->made.formula.data, added->inputs, count, &added->sums, error);
}

bool expression_create(translation *made, const selection *chosen, expression **created,
                       failure *error) {
    expression *self = *created = calloc(1, sizeof *self);
    if (!self) {
        translation_free(made);
        return fail_memory(error);
    }
    self->made = *made;
    self->threads = chosen->first->options->threads;
    self->varying = calloc(made->term_count, sizeof *self->varying);
    if (!self->varying)
        return fail_memory(error);
    for (size_t i = 0; i < made->term_count; i++)
        if (terms_of(self)[i].kind != TERM_CONSTANT)
            self->varying[self->varying_count++] = i;
    return add_lane(self, error);
}

void expression_destroy(expression *self) {
    if (!self)
        return;
    for (uint32_t i = 0; i < self->lane_count; i++) {
        calculator_destroy(self->lanes[i].sums);
        free(self->lanes[i].inputs);
    }
    translation_free(&self->made);
    free(self->varying);
    free(self->values.data);
    free(self->flags.data);
    free(self);
}

bool expression_attach(expression *self, selection *chosen, failure *error) {
    for (size_t i = 0; i < self->made.term_count; i++)
        if (!term_attach(&terms_of(self)[i], chosen, error))
            return false;
    return true;
}

const term *expression_lone_term(const expression *self) {
    return self->made.term_count == 1 && !self->made.needs_calculator ? terms_of(self) : NULL;
}

/* Rows that are not kept, or have an absent operand, are passed over and get NaN. */
static void calculate(const evaluation *job, const lane *own, uint64_t first, uint64_t count,
                      uint8_t *kept, double *values) {
    const size_t *varying = job->self->varying, varying_count = job->self->varying_count;
    for (size_t i = 0; i < varying_count; i++)
        term_load(&terms_of(job->self)[varying[i]], job->rows, first, count,
                  own->loaded + i * PIECE_ROWS, kept);
    for (uint64_t row = 0; row < count; row++) {
        for (size_t i = 0; i < varying_count; i++)
            own->inputs[varying[i]] = own->loaded[i * PIECE_ROWS + row];
        values[row] = kept[row] ? calculator_run(own->sums) : NAN;
    }
}

static void evaluate_piece(const evaluation *job, const lane *own, uint64_t first, uint64_t count) {
    const expression *self = job->self;
    uint8_t *flags = job->flags + first;
    if (job->values) {
        calculate(job, own, first, count, memset(flags, 1, count), job->values + first);
        for (uint64_t row = 0; row < count; row++)
            flags[row] ^= 1;
    } else if (self->made.needs_calculator) {
        double values[PIECE_ROWS];
        calculate(job, own, first, count, flags, values);
        for (uint64_t row = 0; row < count; row++)
            flags[row] = islessgreater(values[row], 0);
    } else {
        for (size_t i = 0; i < self->made.term_count; i++)
            term_test(&terms_of(self)[i], job->rows, first, count, flags);
    }
}

static void run_lane(void *state, uint64_t index) {
    evaluation *job = state;
    uint64_t rows = job->rows->rows;
    for (uint64_t start;
         (start = __atomic_fetch_add(&job->next_row, LANE_ROWS, __ATOMIC_RELAXED)) < rows;)
        for (uint64_t first = start; first < start + LANE_ROWS && first < rows; first += PIECE_ROWS)
            evaluate_piece(job, &job->self->lanes[index], first,
                           rows - first < PIECE_ROWS ? rows - first : PIECE_ROWS);
}

static bool run(expression *self, evaluation job, failure *error) {
    uint64_t lanes = job.rows->rows / LANE_ROWS + 1;
    if (lanes > 1) {
        self->threads = self->threads ? self->threads : usable_cores();
        lanes = lanes < self->threads ? lanes : self->threads;
        lanes = lanes < MAX_LANES ? lanes : MAX_LANES;
    }
    while (self->lane_count < lanes)
        if (!add_lane(self, error))
            return false;
    run_in_parallel((uint32_t)lanes, run_lane, &job, lanes);
    return true;
}

bool expression_select(expression *self, const block *rows, uint8_t *kept, failure *error) {
    return run(self, (evaluation){self, rows, kept}, error);
}

bool expression_evaluate(expression *self, const block *rows, block_column *values,
                         failure *error) {
    if (!buffer_reserve(&self->values, rows->rows, sizeof(double), error) ||
        !buffer_reserve(&self->flags, rows->rows, 1, error) ||
        !run(self, (evaluation){self, rows, self->flags.data, self->values.data}, error))
        return false;
    *values = (block_column){{self->values.data, CLHIST_F64, 0},
                             memchr(self->flags.data, 1, rows->rows) ? self->flags.data : NULL};
    return true;
}
