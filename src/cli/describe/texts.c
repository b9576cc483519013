#include "cli/describe/texts.h"

#include "cli/describe/marks.h"
#include "io/read/values/strings.h"

#include <string.h>
#include <strings.h>

enum {
    MOST_TEXTS = 1000000,
    FEWEST_TEXTS = 1000,
    TEXTS_OF_ALL_COLUMNS = 20 * MOST_TEXTS
};

uint64_t texts_limit(size_t columns) {
    uint64_t limit = MOST_TEXTS;
    while (limit > FEWEST_TEXTS && limit * columns > TEXTS_OF_ALL_COLUMNS)
        limit /= 10;
    return limit;
}

static bool exceeds(text_extent extent, uint64_t limit) {
    return extent.count > limit || extent.bytes > limit * BYTES_PER_TEXT;
}

static text_extent with_dictionary(text_extent extent, const label_set *dictionary) {
    extent.count += dictionary->count;
    if (dictionary->count > 0)
        extent.bytes += labels_text(dictionary, dictionary->count) - labels_text(dictionary, 0);
    return extent;
}

bool texts_are_past_limit(const survey_setting *setting, const label_set *dictionary) {
    return exceeds(with_dictionary((text_extent){0}, dictionary), setting->most_texts);
}

void texts_retire(text_counts *self, const label_set *dictionary) {
    self->earlier = with_dictionary(self->earlier, dictionary);
}

void texts_give_up(text_counts *self) {
    counter_free(&self->cells);
    self->are_too_many = true;
}

static bool ensure_cells(text_counts *self, const survey_setting *setting, failure *error) {
    clhist_axis_options axis = {
        sizeof axis, {CLHIST_AXIS_CATEGORY}, .category = {{CLHIST_LABELS_TEXT}, .grows = true}};
    return self->cells.histogram || counter_create(&self->cells, setting, &axis, error);
}

/* Sorts the labels, so it is slow. */
static bool measure(text_counts *self, const survey_setting *setting, clhist_labels *labels,
                    failure *error) {
    clhist_axis_options axis = {sizeof axis};
    uint64_t cells;
    if (!library_ok(clhist_histogram_cells(self->cells.histogram, &cells), error) ||
        !library_ok(clhist_histogram_describe_axis(self->cells.histogram, 0, &axis), error))
        return false;
    *labels = axis.category.labels;
    self->earlier = (text_extent){labels->count};
    for (uint64_t i = 0; i < labels->count; i++)
        self->earlier.bytes += strlen(labels->strings[i]);
    if (exceeds(self->earlier, setting->most_texts))
        texts_give_up(self);
    return true;
}

bool texts_add(text_counts *self, const survey_setting *setting, clhist_column codes, uint64_t rows,
               const label_set *dictionary, failure *error) {
    if (self->are_too_many || rows == 0)
        return true;
    clhist_labels labels = labels_dictionary(dictionary);
    return ensure_cells(self, setting, error) &&
           counter_fill(&self->cells, codes, rows, &labels, error) &&
           (!exceeds(with_dictionary(self->earlier, dictionary), 3 * setting->most_texts) ||
            measure(self, setting, &labels, error));
}

static bool pick_commonest(const clhist_labels *labels, const uint64_t *counts,
                           column_description *column, failure *error) {
    uint64_t best[MAX_COMMONEST + 1];
    size_t kept = 0;
    for (uint64_t label = 0; label < labels->count; label++) {
        size_t place = kept;
        for (; place > 0 && counts[best[place - 1]] < counts[label]; place--)
            best[place] = best[place - 1];
        best[place] = label;
        kept += kept < MAX_COMMONEST;
    }
    column->distinct = labels->count;
    for (size_t i = 0; i < kept; i++) {
        column->commonest[i] = (common_text){strdup(labels->strings[best[i]]), counts[best[i]]};
        if (!column->commonest[i].text)
            return fail_memory(error);
    }
    return true;
}

/* In a column of text it is a value like any other, since "NA" may be Namibia. */
static bool note_mark(const clhist_labels *labels, const uint64_t *counts,
                      column_description *column, failure *error) {
    const char *mark = NULL;
    uint64_t most = 0;
    for (uint64_t i = 0; i < labels->count; i++) {
        const char *text = labels->strings[i];
        if (counts[i] > most && (strcasecmp(text, "NaN") == 0 ||
                                 string_is_absent(&(typed_names){0}, text, strlen(text)))) {
            mark = text;
            most = counts[i];
        }
    }
    return !mark || marks_note(column, mark, most, "counts as text", error);
}

bool texts_finish(text_counts *self, const survey_setting *setting, column_description *column,
                  failure *error) {
    clhist_labels labels;
    if (self->are_too_many)
        return true;
    if (!ensure_cells(self, setting, error) ||
        !counter_finish(&self->cells, setting, column->name, error) ||
        !measure(self, setting, &labels, error))
        return false;
    if (self->are_too_many)
        return true;
    uint64_t *counts = calloc(labels.count + 1, sizeof *counts);
    bool ok =
        (counts || fail_memory(error)) &&
        library_ok(clhist_histogram_read_counts(self->cells.histogram, 0, counts, labels.count + 1),
                   error) &&
        pick_commonest(&labels, counts, column, error) && note_mark(&labels, counts, column, error);
    free(counts);
    return ok;
}
