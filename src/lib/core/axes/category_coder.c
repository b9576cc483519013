/* From codes or numbers to the labels of a category axis. Each row is read twice, and each entry of
 * a dictionary is looked up once, if a row has it. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/axes/kind.h"
#include "core/axes/labels.h"
#include "core/error.h"
#include "core/util.h"
#include "system/threads.h"

/* What a code means. */
enum {
    UNUSED,
    USED, /* and not yet looked up */
    NULL_LABEL,
    OTHER_LABEL,
    FIRST_BIN
};

enum {
    PIECES_PER_THREAD = 32, /* the fewest that repay one */
    MOST_PIECES = 2048,     /* in a round */
    MEMO_PLACES = 256
};

/* Only a step that `is_alone` may add labels. Any other fails where it would have to. */
typedef clhist_status (*piece_step)(coder *self, uint64_t first, uint64_t count, bool is_alone);

typedef struct scan {
    coder *owner;
    piece_step step;
    uint64_t first, end;
    bool is_done[MOST_PIECES];
} scan;

static clhist_status take_step(const scan *job, uint64_t piece, bool is_alone) {
    uint64_t first = job->first + piece * CODER_ROWS;
    return job->step(job->owner, first, MIN(job->end - first, CODER_ROWS), is_alone);
}

static void try_piece(void *state, uint64_t piece) {
    scan *job = state;
    job->is_done[piece] = take_step(job, piece, false) == CLHIST_OK;
}

/* Threads try the pieces of a round, and this one then does those that failed. Rounds start small,
 * since the first rows bring most of the labels. */
static clhist_status scan_pieces(coder *self, piece_step step, uint64_t count) {
    scan job = {self, step, 0, count};
    for (uint64_t most = PIECES_PER_THREAD; job.first < count; most = MIN(2 * most, MOST_PIECES)) {
        uint64_t pieces = MIN(divide_up(count - job.first, CODER_ROWS), most);
        uint32_t threads = (uint32_t)MIN(self->threads, pieces / PIECES_PER_THREAD);
        if (threads > 1)
            run_in_parallel(threads, try_piece, &job, pieces);
        for (uint64_t piece = 0; piece < pieces; piece++)
            if (threads <= 1 || !job.is_done[piece])
                TRY(take_step(&job, piece, true));
        job.first += pieces * CODER_ROWS;
    }
    return CLHIST_OK;
}

static bool is_set_aside(const coder *self, uint64_t row) {
    return (self->mask.type && !*column_address(&self->mask, row)) ||
           (self->absent.type && *column_address(&self->absent, row));
}

static void load_codes(const coder *self, uint64_t first, uint64_t count, scalar *codes) {
    if (self->source.type)
        column_load(&self->source, first, count, codes);
    else
        for (uint64_t r = 0; r < count; r++)
            codes[r].u64 = self->encoding.dictionary.count == 1 ? 0 : first + r;
}

static clhist_status mark_codes(coder *self, uint64_t first, uint64_t count, bool is_alone) {
    (void)is_alone;
    scalar codes[CODER_ROWS];
    load_codes(self, first, count, codes);
    uint64_t size = self->encoding.dictionary.count;
    uint32_t *meanings = self->meanings;
    for (uint64_t r = 0; r < count; r++) {
        uint64_t code = codes[r].u64;
        if ((code < size && __atomic_load_n(&meanings[code], __ATOMIC_RELAXED)) ||
            (codes[r].i64 < 0 && self->source.type != CLHIST_U64) || is_set_aside(self, first + r))
            continue;
        REQUIRE(code < size,
                "row %" PRIu64 " has the code %" PRIu64 ", but the dictionary has %" PRIu64
                " labels",
                first + r, code, size);
        __atomic_store_n(&meanings[code], USED, __ATOMIC_RELAXED);
    }
    return CLHIST_OK;
}

static uint32_t meaning_of(const label_set *set, const label *wanted) {
    uint32_t number = wanted->type ? labels_find(set, wanted) : NO_LABEL;
    return number != NO_LABEL ? FIRST_BIN + number : wanted->type ? OTHER_LABEL : NULL_LABEL;
}

static clhist_status look_up(coder *self, const label *wanted, bool is_alone, uint32_t *meaning) {
    label_set *set = self->axis->labels;
    uint32_t found = meaning_of(set, wanted);
    if (found == OTHER_LABEL && set->grows && self->may_grow) {
        TRY(is_alone ? labels_find_or_add(set, wanted, &found) : CLHIST_ERROR_STATE);
        found += FIRST_BIN;
    }
    *meaning = found;
    return CLHIST_OK;
}

static clhist_status look_up_codes(coder *self, uint64_t first, uint64_t count, bool is_alone) {
    for (uint64_t code = first; code < first + count; code++) {
        if (self->meanings[code] != USED)
            continue;
        label entry;
        TRY(label_at(&self->encoding.dictionary, code, &entry));
        TRY(look_up(self, &entry, is_alone, &self->meanings[code]));
    }
    return CLHIST_OK;
}

/* The meanings of the latest numbers, since most columns of labels have few. */
typedef struct memo {
    uint64_t numbers[MEMO_PLACES];
    uint32_t meanings[MEMO_PLACES];
} memo;

/* UNUSED unless the number was the last to come to its place. */
static uint32_t *recall(memo *recent, uint64_t number) {
    uint64_t place = (number ^ number >> 48) % MEMO_PLACES;
    if (recent->numbers[place] != number) {
        recent->numbers[place] = number;
        recent->meanings[place] = UNUSED;
    }
    return &recent->meanings[place];
}

static void expect_number(const coder *self, scalar number) {
    label later = label_of_number(number, self->source.type);
    labels_expect(self->axis->labels, &later);
}

static clhist_status look_up_numbers(coder *self, uint64_t first, uint64_t count, bool is_alone) {
    scalar numbers[CODER_ROWS];
    column_load(&self->source, first, count, numbers);
    memo recent = {0};
    for (uint64_t r = 0; r < count; r++) {
        uint32_t *meaning = recall(&recent, numbers[r].u64);
        if (*meaning != UNUSED || is_set_aside(self, first + r))
            continue;
        expect_number(self, numbers[MIN(r + LABELS_AHEAD, count - 1)]);
        label entry = label_of_number(numbers[r], self->source.type);
        TRY(look_up(self, &entry, is_alone, meaning));
    }
    return CLHIST_OK;
}

/* A column of nothing but nulls often has the type of numbers, and may go to an axis of text. */
static clhist_status refuse_numbers(coder *self, uint64_t first, uint64_t count, bool is_alone) {
    (void)is_alone;
    scalar numbers[CODER_ROWS];
    column_load(&self->source, first, count, numbers);
    for (uint64_t r = 0; r < count; r++) {
        clhist_label_type type = label_of_number(numbers[r], self->source.type).type;
        if (type && !is_set_aside(self, first + r))
            return labels_check_type(self->axis->labels, type);
    }
    return CLHIST_OK;
}

clhist_status begin_coding_labels(coder *self) {
    const clhist_labels *dictionary = &self->encoding.dictionary;
    const label_set *set = self->axis->labels;
    REQUIRE(!self->encoding.tick, "a category axis takes no times");
    TRY(labels_check(dictionary));
    if (!dictionary->type) {
        if (set->type == CLHIST_LABELS_TEXT)
            return scan_pieces(self, refuse_numbers, self->row_count);
        return set->grows && self->may_grow ? scan_pieces(self, look_up_numbers, self->row_count)
                                            : CLHIST_OK;
    }
    TRY(labels_check_type(set, dictionary->type));
    REQUIRE(!type_is_float(self->source.type), "the codes of a dictionary are integers, not %s",
            clhist_type_name(self->source.type));
    REQUIRE(self->source.type || dictionary->count == 1 || dictionary->count == self->row_count,
            "there are %" PRIu64 " labels for %" PRIu64 " rows, and no codes", dictionary->count,
            self->row_count);
    self->meanings = calloc(MAX(dictionary->count, 1), sizeof *self->meanings);
    if (!self->meanings)
        return OUT_OF_MEMORY("a dictionary");
    TRY(scan_pieces(self, mark_codes, self->row_count));
    return scan_pieces(self, look_up_codes, dictionary->count);
}

static double bin_of(uint32_t meaning) {
    return meaning >= FIRST_BIN     ? (double)(meaning - FIRST_BIN)
           : meaning == OTHER_LABEL ? INFINITY
                                    : NAN;
}

void find_label_bins(const coder *self, uint64_t first, uint64_t count, double *bins) {
    scalar values[CODER_ROWS];
    load_codes(self, first, count, values);
    if (self->meanings) {
        uint64_t size = self->encoding.dictionary.count;
        for (uint64_t r = 0; r < count; r++)
            bins[r] = values[r].u64 < size ? bin_of(self->meanings[values[r].u64]) : NAN;
        return;
    }
    memo recent = {0};
    for (uint64_t r = 0; r < count; r++) {
        uint32_t *meaning = recall(&recent, values[r].u64);
        if (*meaning == UNUSED) {
            expect_number(self, values[MIN(r + LABELS_AHEAD, count - 1)]);
            label entry = label_of_number(values[r], self->source.type);
            *meaning = meaning_of(self->axis->labels, &entry);
        }
        bins[r] = bin_of(*meaning);
    }
}
