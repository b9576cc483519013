#include "io/read/expression/terms.h"

#include "io/read/readings.h"
#include "io/read/values/strings.h"

#include <math.h>
#include <string.h>

static const file_column *stored_of(const term *self, const selection *chosen, size_t side) {
    return selection_stored(chosen, self->found[side].position);
}

/* Whether the first rows leave it open what the column holds. */
static bool is_unsure(const term *self, const selection *chosen, size_t side) {
    column_content content = stored_of(self, chosen, side)->content;
    return self->as[side].content == COLUMN_NUMBERS &&
           self->found[side].position < FIRST_DEFINITION &&
           (content == COLUMN_MIXED || content == COLUMN_EMPTY || chosen->first_width == 0);
}

bool term_add_column(term *self, selection *chosen, found_column found, bool needs_times,
                     failure *error) {
    size_t side = self->column_count++;
    self->found[side] = found;
    if (!readings_choose(chosen, found.position, (column_use){.needs_times = needs_times},
                         &self->as[side], error))
        return false;
    if (needs_times && is_unsure(self, chosen, side))
        self->as[side] = (column_reading){COLUMN_TIMES, .tick = MICROSECOND};
    return true;
}

bool term_refuse(const term *self, const selection *chosen, const char *wanted, failure *error) {
    size_t side = self->column_count - 1;
    return fail_usage(error, "'%s' holds %s, %s", stored_of(self, chosen, side)->name,
                      content_name(self->as[side].content), wanted);
}

static bool refuse_and_advise(const term *self, const selection *chosen, const char *wanted,
                              cause_code advice, failure *error) {
    term_refuse(self, chosen, wanted, error);
    if (self->found->position < FIRST_DEFINITION)
        failure_add_cause(error, advice, stored_of(self, chosen, 0)->name);
    return false;
}

bool term_refuse_as_times(const term *self, const selection *chosen, failure *error) {
    return refuse_and_advise(self, chosen, "not times", CAUSE_MAY_BE_TIMES, error);
}

static bool check_text_relation(const term *self, const selection *chosen, relation holds,
                                failure *error) {
    return self->as->content != COLUMN_TEXT || relation_is_equality(holds) ||
           term_refuse(self, chosen, "which is compared by == and != alone", error);
}

static bool limit_for_times(const term *self, const selection *chosen, literal other, limit *found,
                            failure *error) {
    bool is_duration = self->as->content == COLUMN_DURATIONS;
    nanoseconds time;
    if (is_duration && !other.is_text)
        time = (nanoseconds)round(fmax(-1e20, fmin(other.value.real, 1e20)) * (double)SECOND);
    else if (!other.is_text ||
             !(is_duration ? duration_parse : time_parse)(other.text.text, other.text.size, &time))
        return term_refuse(self, chosen,
                           is_duration ? "so compare it with seconds, or one such as \"1:30:00\""
                                       : "so compare it with one such as \"2024-05-01T12:30\"",
                           error);
    *found = limit_of_time(time, self->as->tick);
    return true;
}

static bool limit_for_numbers(const term *self, const selection *chosen, literal other,
                              limit *found, failure *error) {
    bool flag;
    nanoseconds time;
    if (other.is_text && string_read_flag(other.text.text, other.text.size, &flag))
        other = (literal){.value = {NUMBER_SIGNED, flag, flag}};
    if (!other.is_text) {
        *found = limit_of_number(other.value);
        return true;
    }
    return time_parse(other.text.text, other.text.size, &time)
               ? term_refuse_as_times(self, chosen, error)
               : refuse_and_advise(self, chosen, "not text", CAUSE_MAY_MEAN_TEXT, error);
}

bool term_compare(term *self, const selection *chosen, relation holds, literal other,
                  failure *error) {
    self->kind = TERM_WITHIN;
    self->holds = holds;
    if (other.is_text && is_unsure(self, chosen, 0))
        self->as[0] = (column_reading){COLUMN_TEXT};
    if (self->as->content == COLUMN_TEXT) {
        self->label = other.text;
        return check_text_relation(self, chosen, holds, error) &&
               (other.is_text ||
                term_refuse(self, chosen, "so what it is compared with goes in quotes", error));
    }
    limit constant;
    if (!(self->as->content == COLUMN_NUMBERS ? limit_for_numbers : limit_for_times)(
            self, chosen, other, &constant, error))
        return false;
    self->within = interval_of_relation(holds, constant);
    return true;
}

bool term_relate(term *self, const selection *chosen, relation holds, failure *error) {
    self->kind = TERM_RELATED;
    self->holds = holds;
    for (size_t side = 0; side < 2; side++)
        if (is_unsure(self, chosen, side))
            self->as[side] =
                (column_reading){self->as[!side].content, .tick = self->as[!side].tick};
    if (self->as[0].content != self->as[1].content)
        return fail_usage(error, "'%s' holds %s, and '%s' holds %s",
                          stored_of(self, chosen, 0)->name, content_name(self->as[0].content),
                          stored_of(self, chosen, 1)->name, content_name(self->as[1].content));
    return check_text_relation(self, chosen, holds, error);
}

bool term_attach(term *self, selection *chosen, failure *error) {
    for (size_t side = 0; side < self->column_count; side++) {
        if (!selection_add(chosen, self->found[side], self->as[side], &self->indices[side], error))
            return false;
        self->as[side] = chosen->columns[self->indices[side]].as;
    }
    if (self->kind != TERM_WITHIN || !self->as->labels)
        return true;
    /* The text gets its code before any row does, so a row's test is one of whole numbers. */
    uint32_t code;
    if (!labels_find(self->as->labels, self->label.text, self->label.size, &code, error))
        return false;
    self->within =
        interval_of_relation(self->holds, limit_of_number((number){NUMBER_SIGNED, code, code}));
    return true;
}

static void take_piece(const term *self, const block *rows, uint64_t first, block_column piece[2]) {
    for (size_t side = 0; side < self->column_count; side++) {
        block_column column = rows->columns[self->indices[side]];
        column.samples.data =
            (const char *)column.samples.data + (int64_t)first * column_stride(&column.samples);
        column.absent = column.absent ? column.absent + first : NULL;
        piece[side] = column;
    }
}

void term_test(const term *self, const block *rows, uint64_t first, uint64_t count, uint8_t *kept) {
    block_column piece[2];
    take_piece(self, rows, first, piece);
    if (self->kind == TERM_WITHIN)
        keep_within(piece, &self->within, count, kept);
    else
        keep_related(piece, self->as, self->holds, count, kept);
}

static void load_seconds(const term *self, const block_column piece[2], uint64_t count,
                         double *seconds) {
    wide_integer times[2][PIECE_ROWS];
    if (self->kind == TERM_DIFFERENCE) {
        for (int side = 0; side < 2; side++)
            load_wholes(&piece[side].samples, self->as[side].tick, count, times[side]);
        for (uint64_t row = 0; row < count; row++)
            seconds[row] = (double)(times[0][row] - times[1][row]) / (double)SECOND;
        return;
    }
    int64_t per_second = SECOND / self->as->tick;
    load_wholes(&piece->samples, 1, count, times[0]);
    for (uint64_t row = 0; row < count; row++) {
        int64_t ticks = (int64_t)times[0][row];
        int64_t whole = ticks / per_second - (ticks % per_second < 0);
        seconds[row] =
            self->kind == TERM_VALUE ? (double)ticks / (double)per_second : (double)whole;
    }
}

void term_load(const term *self, const block *rows, uint64_t first, uint64_t count, double *values,
               uint8_t *kept) {
    block_column piece[2];
    take_piece(self, rows, first, piece);
    for (size_t side = 0; side < self->column_count; side++)
        keep_present(&piece[side], count, kept);
    if (self->kind >= TERM_WITHIN) {
        uint8_t passed[PIECE_ROWS];
        term_test(self, rows, first, count, memset(passed, 1, count));
        load_reals(&(clhist_column){passed, CLHIST_U8, 0}, count, values);
    } else if (self->as->content == COLUMN_NUMBERS) {
        load_reals(&piece->samples, count, values);
    } else {
        load_seconds(self, piece, count, values);
    }
}
