#include "cli/describe/findings.h"

#include "cli/selftest/check/compare.h"
#include "io/printable.h"
#include "io/read/values/strays.h"

#include <math.h>
#include <string.h>

static bool comes_first(const char *text, uint64_t line, const findings *earlier) {
    return earlier->strays == 0 ||
           (line == 0 && earlier->example.line == 0 && strcmp(text, earlier->example.text) < 0);
}

void findings_merge(void *into, const void *later) {
    findings *all = into;
    const findings *more = later;
    if (more->strays > 0 && comes_first(more->example.text, more->example.line, all))
        all->example = more->example;
    axis_range_merge(&all->values, &more->values);
    all->texts += more->texts;
    all->absent += more->absent;
    all->strays += more->strays;
    all->has_too_many_texts |= more->has_too_many_texts;
}

static void consider_example(findings *found, const stray_list *strays, const stray_cell *cell) {
    stray_example *example = &found->example;
    if (found->strays > 0 && (cell->line > 0 || example->line > 0))
        return;
    char whole[2 * sizeof example->text], shown[sizeof example->text];
    snprintf(whole, sizeof whole, "%.*s", (int)labels_size(&strays->texts, (uint32_t)cell->code),
             labels_text(&strays->texts, (uint32_t)cell->code));
    if (!comes_first(text_printable(shown, sizeof shown, whole), cell->line, found))
        return;
    *example = (stray_example){cell->line, cell->problem.cause};
    memcpy(example->text, shown, sizeof shown);
    snprintf(example->problem, sizeof example->problem, "%s", cell->problem.text);
    text_printable(example->file, sizeof example->file, cell->line > 0 ? strays->file : "");
}

static bool add_strays(first_pass *self, const survey_setting *setting, const column_reading *as,
                       const uint8_t *mask, failure *error) {
    const stray_list *strays = as->strays;
    if (!strays || strays->count == 0)
        return true;
    int64_t *codes = malloc(strays->count * sizeof *codes);
    if (!codes)
        return fail_memory(error);
    uint64_t kept = 0;
    const stray_cell *cells = strays->cells.data;
    for (const stray_cell *cell = cells; cell < cells + strays->count; cell++)
        if (!mask || mask[cell->row]) {
            consider_example(&self->found, strays, cell);
            self->found.strays++;
            codes[kept++] = cell->code;
        }
    bool ok = true;
    if (as->content != COLUMN_TEXT) {
        ok = texts_add(&self->texts, setting, (clhist_column){codes, CLHIST_I64}, kept,
                       &strays->texts, error);
        texts_retire(&self->texts, &strays->texts);
    }
    free(codes);
    return ok;
}

static bool add_values(first_pass *self, const survey_setting *setting, bool are_ticks,
                       const kept_samples *kept, failure *error) {
    const clhist_column *samples = &kept->column;
    clhist_array array = {samples->data, samples->type, 1, &kept->rows,
                          samples->stride ? &samples->stride : NULL};
    axis_range seen = {.type = samples->type};
    if (!library_ok(clhist_reduce(setting->context, &array, CLHIST_ALL_AXES, &seen.summary, 1),
                    error) ||
        !library_ok(are_ticks ? clhist_time_range_update(&seen.times, samples, NULL, kept->rows)
                              : clhist_range_update(setting->context, &seen.numbers, samples, NULL,
                                                    kept->rows),
                    error))
        return false;
    axis_range_merge(&self->found.values, &seen);
    if (!setting->check)
        return true;
    summary_reference_add(&self->serial_summary, *samples, kept->rows);
    return are_ticks ||
           library_ok(clhist_range_update(NULL, &self->serial_range, samples, NULL, kept->rows),
                      error);
}

static bool add_texts(first_pass *self, const survey_setting *setting, const label_set *labels,
                      const kept_samples *kept, failure *error) {
    self->found.texts += kept->rows;
    /* With no row left out, all the labels count, and there is no need to try. */
    if (!self->has_had_mask && texts_are_past_limit(setting, labels))
        texts_give_up(&self->texts);
    return texts_add(&self->texts, setting, kept->column, kept->rows, labels, error);
}

bool first_pass_add(first_pass *self, const survey_setting *setting, query *asked,
                    size_t coordinate, const clhist_batch *batch, failure *error) {
    const column_reading *as = &query_coordinate(asked, coordinate)->as;
    kept_samples kept;
    if (!query_kept_samples(asked, coordinate, &kept, error) ||
        !add_strays(self, setting, as, batch->mask.data, error))
        return false;
    self->found.absent += kept.absent;
    self->has_had_mask |= batch->mask.data != NULL;
    if (kept.rows == 0)
        return true;
    return as->content == COLUMN_TEXT
               ? add_texts(self, setting, as->labels, &kept, error)
               : add_values(self, setting, as->content != COLUMN_NUMBERS, &kept, error);
}

bool first_pass_end(first_pass *self, const survey_setting *setting, const char *name,
                    failure *error) {
    const axis_range *seen = &self->found.values;
    self->found.has_too_many_texts = self->texts.are_too_many;
    return !setting->check || !seen->type ||
           (compare_summary(&seen->summary, &self->serial_summary, name, error) &&
            compare_range(&seen->numbers, &self->serial_range, name, error));
}

void first_pass_trim_labels(first_pass *self, const survey_setting *setting,
                            const selected_column *source) {
    label_set *labels = source->as.labels;
    if (!labels || !texts_are_past_limit(setting, labels))
        return;
    texts_retire(&self->texts, labels);
    labels_clear(labels);
}
