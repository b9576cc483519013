#include "cli/describe/verdict.h"

#include "cli/options/remedies.h"
#include "io/read/values/strings.h"
#include "io/write/numbers.h"

#include <inttypes.h>
#include <string.h>

static described_type type_of(const findings *found, const selected_column *source) {
    const clhist_summary *summary = &found->values.summary;
    column_content content = source->as.content;
    if (summary->count == 0)
        return found->texts + found->strays > 0 ? DESCRIBED_TEXT : DESCRIBED_EMPTY;
    if (content != COLUMN_NUMBERS)
        return content == COLUMN_TIMES ? DESCRIBED_TIME : DESCRIBED_DURATION;
    if (summary->type == CLHIST_F64)
        return DESCRIBED_NUMBER;
    bool are_flags =
        source->stored_content == COLUMN_FLAGS && summary->min >= 0 && summary->max <= 1;
    return are_flags || found->values.type == CLHIST_BOOL ? DESCRIBED_BOOL : DESCRIBED_INTEGER;
}

static bool note_strays(const findings *found, const selected_column *source,
                        const survey_setting *setting, column_description *column, failure *error) {
    const stray_example *example = &found->example;
    cause_code cause = example->cause;
    bool wants_numbers = source->as.content == COLUMN_NUMBERS;
    bool is_plain_text = wants_numbers && (cause == CAUSE_NONE || cause == CAUSE_MAY_MARK_ABSENCE);
    if (found->strays == 0 || (column->unreadable == 0 && is_plain_text))
        return true;
    char count[NUMBER_TEXT_SIZE], lead[64] = "", place[320] = "";
    format_grouped(count, column->unreadable);
    if (column->unreadable > 0)
        snprintf(lead, sizeof lead, "%s unreadable %s", count,
                 column->unreadable == 1 ? "cell: "
                 : example->line         ? "cells; the first: "
                                         : "cells; for one, ");
    if (example->line > 0)
        snprintf(place, sizeof place, " on line %" PRIu64 "%s%s", example->line,
                 setting->has_many_files ? " of " : "",
                 setting->has_many_files ? example->file : "");
    failure note;
    failure_set(&note, STATUS_DONE, "%s'%s'%s %s%s", lead, example->text, place, example->problem,
                cause || source->as.content == COLUMN_TEXT ? "" : "; see --na and --as-text");
    failure_add_cause(&note, cause, example->text);
    remedies_add(&note);
    return description_add_note(column, note.message, error);
}

static bool note_infinities(const axis_range *seen, column_description *column, failure *error) {
    uint64_t infinite = seen->summary.count - seen->numbers.count;
    char count[NUMBER_TEXT_SIZE], note[64];
    format_grouped(count, infinite);
    snprintf(note, sizeof note, "%s infinite %s", count, infinite == 1 ? "value" : "values");
    return column->type != DESCRIBED_NUMBER || infinite == 0 ||
           description_add_note(column, note, error);
}

static bool note_too_many(const survey_setting *setting, column_description *column,
                          failure *error) {
    char count[NUMBER_TEXT_SIZE], note[160];
    format_grouped(count, setting->most_texts);
    snprintf(note, sizeof note,
             "too many distinct %s to count: over %s, or over %g MB of them; see --unique",
             column->type == DESCRIBED_TEXT ? "values" : "unreadable cells", count,
             (double)setting->most_texts * BYTES_PER_TEXT / 1e6);
    return description_add_note(column, note, error);
}

static bool count_flags(const clhist_summary *summary, const survey_setting *setting,
                        column_description *column, failure *error) {
    static const char *const words[] = {"false", "true"};
    uint64_t trues = (uint64_t)summary->sum, counts[] = {summary->count - trues, trues};
    for (size_t i = 0, flag = counts[1] > counts[0]; i < 2 && counts[flag] > 0; i++, flag = !flag) {
        column->commonest[column->distinct++] = (common_text){strdup(words[flag]), counts[flag]};
        if (!column->commonest[i].text)
            return fail_memory(error);
    }
    clhist_axis_options axis = {
        sizeof axis, {CLHIST_AXIS_CATEGORY}, .category = {{CLHIST_LABELS_TEXT, 2, words}}};
    clhist_histogram_options wanted = {sizeof wanted, 1, .axis_options = &axis};
    clhist_state state = {sizeof state,
                          {summary->count},
                          2,
                          .accumulator_count = 1,
                          .accumulators = {{"count", CLHIST_U64, 1, .data = counts}}};
    return !setting->draws ||
           (library_ok(clhist_histogram_create(NULL, &wanted, &column->drawn), error) &&
            library_ok(clhist_histogram_import(column->drawn, &state), error));
}

static bool count_texts(const findings *found, text_counts *texts, const survey_setting *setting,
                        column_description *column, failure *error) {
    if (found->has_too_many_texts)
        texts_give_up(texts);
    if (!texts_finish(texts, setting, column, error))
        return false;
    if (setting->draws && column->type == DESCRIBED_TEXT)
        column->drawn = counter_take(&texts->cells);
    counter_free(&texts->cells);
    return !texts->are_too_many || note_too_many(setting, column, error);
}

/* A format with types has said that they are text, or the first rows had none to tell by. */
static bool note_times_as_text(const selected_column *source, column_description *column,
                               failure *error) {
    string_survey seen = {0};
    for (size_t i = 0; i < commonest_count(column); i++)
        string_survey_add(&seen, column->commonest[i].text, strlen(column->commonest[i].text));
    return column->type != DESCRIBED_TEXT || source->stored_content == COLUMN_TIMES ||
           string_survey_content(&seen) != COLUMN_TIMES ||
           description_add_note(column, "these look like dates or times; see --time-format", error);
}

static void set_extremes(const axis_range *seen, const column_reading *as,
                         column_description *column) {
    const clhist_summary *summary = &seen->summary;
    column->figure_type = summary->type;
    column->figures[0] = (clhist_quantile){summary->min, {.u64 = summary->integer_min}};
    column->figures[FIGURE_COUNT - 1] =
        (clhist_quantile){summary->max, {.u64 = summary->integer_max}};
    if (as->content == COLUMN_NUMBERS)
        return;
    column->tick = (uint64_t)as->tick;
    column->grain = seen->times.grain % (CLHIST_DAY / column->tick) * column->tick;
}

bool verdict_reach(const findings *found, text_counts *texts, const selected_column *source,
                   const survey_setting *setting, column_description *column, failure *error) {
    const clhist_summary *summary = &found->values.summary;
    column->type = type_of(found, source);
    /* A column of nothing but strays was mistaken for numbers or times. */
    bool are_strays_text = column->type == DESCRIBED_TEXT && source->as.content != COLUMN_TEXT;
    column->count = are_strays_text ? found->strays : summary->count + found->texts;
    column->unreadable = are_strays_text ? 0 : found->strays;
    column->missing = found->absent - found->strays + summary->missing;
    if (has_figures(column))
        set_extremes(&found->values, &source->as, column);
    if (!note_strays(found, source, setting, column, error) ||
        !note_infinities(&found->values, column, error))
        return false;
    if (column->type == DESCRIBED_BOOL)
        return count_flags(summary, setting, column, error);
    return found->texts + found->strays == 0 ||
           (count_texts(found, texts, setting, column, error) &&
            note_times_as_text(source, column, error));
}
