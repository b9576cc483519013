#include "cli/describe/survey.h"

#include "cli/describe/shapes.h"
#include "cli/describe/verdict.h"

typedef struct surveyed_column {
    first_pass first;
    shapes later;
} surveyed_column;

typedef struct survey {
    survey_setting setting;
    input *in;
    query *asked;
    size_t count;
    surveyed_column *columns;
    findings *found; /* of all the shares */
    quantile_request *requests;
    column_description *described;
} survey;

static void trim_labels(survey *self) {
    for (size_t i = 0; i < self->count; i++)
        first_pass_trim_labels(&self->columns[i].first, &self->setting,
                               query_coordinate(self->asked, i));
}

static bool run_first_pass(survey *self, failure *error) {
    input_plan_rewind(self->in);
    for (const block *rows; input_next(self->in, &rows, error); trim_labels(self)) {
        clhist_batch batch;
        if (rows->rows == 0)
            return true;
        if (!query_apply(self->asked, rows, &batch, error))
            return false;
        for (size_t i = 0; i < self->count; i++)
            if (!first_pass_add(&self->columns[i].first, &self->setting, self->asked, i, &batch,
                                error))
                return false;
    }
    return false;
}

static bool share_findings(survey *self, failure *error) {
    const team *members = self->setting.members;
    for (size_t i = 0; i < self->count; i++) {
        first_pass *own = &self->columns[i].first;
        if (!first_pass_end(own, &self->setting, query_coordinate(self->asked, i)->name, error))
            return false;
        self->found[i] = own->found;
    }
    return !members || members->combine(members->state, self->found, self->count,
                                        sizeof *self->found, findings_merge, error);
}

static bool add_descriptions(survey *self, description *all, failure *error) {
    for (size_t i = 0; i < self->count; i++) {
        const selected_column *source = query_coordinate(self->asked, i);
        column_description *added =
            description_add(all, source->name, source->unit, source->position, error);
        if (!added || !verdict_reach(&self->found[i], &self->columns[i].first.texts, source,
                                     &self->setting, added, error))
            return false;
    }
    self->described = all->columns + all->count - self->count;
    return true;
}

static bool fill_shapes(void *state, bool is_first_pass, failure *error) {
    survey *self = state;
    for (size_t i = 0; is_first_pass && i < self->count; i++) {
        kept_samples kept;
        if (has_figures(&self->described[i]) &&
            !(query_kept_samples(self->asked, i, &kept, error) &&
              shapes_fill(&self->columns[i].later, kept.column, kept.rows, error)))
            return false;
    }
    trim_labels(self);
    return true;
}

static bool run_later_passes(survey *self, quantile_passes passes, failure *error) {
    static const double quartiles[] = {0.25, 0.5, 0.75};
    size_t wanted = 0;
    for (size_t i = 0; i < self->count; i++) {
        column_description *column = &self->described[i];
        const axis_range *seen = &self->found[i].values;
        if (!has_figures(column))
            continue;
        clhist_type type = axis_range_quantile_type(seen);
        self->requests[wanted++] =
            (quantile_request){self->asked, i, type, 3, quartiles, &column->figures[1]};
        if (!shapes_create(&self->columns[i].later, &self->setting, seen, column, error))
            return false;
    }
    passes.after_block = fill_shapes;
    passes.state = self;
    if (wanted > 0 && !quantiles_find(&passes, self->requests, wanted, error))
        return false;
    for (size_t i = 0; i < self->count; i++)
        if (has_figures(&self->described[i]) &&
            !shapes_finish(&self->columns[i].later, &self->setting, &self->described[i], error))
            return false;
    return true;
}

bool survey_table(quantile_passes passes, bool draws, description *all, failure *error) {
    const reading *files = passes.files;
    size_t count = query_coordinate_count(files->queries[0]);
    survey self = {.setting = {passes.context, passes.members, passes.options->check, draws,
                               files->files.count > 1, texts_limit(count)},
                   .in = files->in,
                   .asked = files->queries[0],
                   .count = count,
                   .columns = calloc(count, sizeof *self.columns),
                   .found = calloc(count, sizeof *self.found),
                   .requests = calloc(count, sizeof *self.requests)};
    bool ok = ((self.columns && self.found && self.requests) || fail_memory(error)) &&
              run_first_pass(&self, error) && share_findings(&self, error) &&
              add_descriptions(&self, all, error) && run_later_passes(&self, passes, error);
    for (size_t i = 0; self.columns && i < count; i++) {
        counter_free(&self.columns[i].first.texts.cells);
        shapes_free(&self.columns[i].later);
    }
    free(self.columns);
    free(self.found);
    free(self.requests);
    return ok;
}
