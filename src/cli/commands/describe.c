#include "cli/commands/commands.h"

#include "cli/describe/output.h"
#include "cli/describe/survey.h"
#include "cli/steps/context.h"
#include "cli/steps/profile.h"

#include <string.h>
#include <sys/stat.h>

enum {
    /* Past this, the rows of uneven arrays are more likely those of a map than of a table. */
    MOST_UNEVEN_COLUMNS = 64
};

typedef struct job {
    cli_options options; /* as given, but for what a first look must put up with */
    const team *members;
    clhist_context *context;
    bool has_context, can_reopen;
    description all;

    /* Columns of one length make a table, and each table has passes of its own. */
    size_t table_count;
    bool *is_done; /* for each choice of the selection */
    size_t *positions, position_count;
    bool has_more;
} job;

static bool can_reopen(const text_list *files) {
    struct stat found;
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i], "-") == 0 || stat(files->items[i], &found) != 0 ||
            !(S_ISREG(found.st_mode) || S_ISDIR(found.st_mode)))
            return false;
    return true;
}

static bool is_better_flat(const reader *first) {
    bool is_uneven = false;
    for (size_t i = 1; i < first->column_count; i++)
        is_uneven |= first->columns[i].length != first->columns[0].length;
    return first->has_grid || (is_uneven && first->column_count > MOST_UNEVEN_COLUMNS);
}

static bool add_unread(job *work, const file_column *stored, size_t position, failure *error) {
    column_description *added =
        description_add(&work->all, stored->name, stored->unit, position, error);
    if (added)
        added->type = DESCRIBED_OTHER;
    return added &&
           description_add_note(added, "it is nested, or of a type that cannot be binned", error);
}

/* The columns that are left, or those of them that are as long as the first. */
static bool choose_table(job *work, const selection *chosen, failure *error) {
    size_t choices = selection_choice_count(chosen);
    if (!work->is_done) {
        size_t most = MAX_FILE_COLUMNS + chosen->definition_count;
        work->is_done = calloc(most, sizeof *work->is_done);
        work->positions = calloc(most, sizeof *work->positions);
    }
    if (!work->is_done || !work->positions)
        return fail_memory(error);
    const file_column *lead = NULL;
    for (size_t i = 0; i < choices; i++) {
        size_t position = selection_position_at(chosen, i);
        const file_column *stored = selection_stored(chosen, position);
        if (work->is_done[i] || (stored->is_filler && stored->content == COLUMN_EMPTY))
            continue;
        bool is_readable = stored->content != COLUMN_OTHER;
        lead = lead || !is_readable ? lead : stored;
        /* A definition has no length of its own, but that of the only table, if there is one. */
        bool may_join = position >= FIRST_DEFINITION && !work->has_more && work->table_count == 0;
        if (is_readable && work->can_reopen && !may_join && stored->length != lead->length) {
            work->has_more = true;
            continue;
        }
        work->is_done[i] = true;
        if (is_readable)
            work->positions[work->position_count++] = position;
        else if (!add_unread(work, stored, position, error))
            return false;
    }
    return true;
}

/* Leaves the input unstarted if it has no column to read. */
static bool open_table(job *work, reading *files, failure *error) {
    const cli_options *options = &work->options;
    work->position_count = 0;
    work->has_more = false;
    if (!reading_open_files(files, options, work->members, error))
        return false;
    if (options->columns.count > 0)
        return reading_start(files, options, NULL, 0, error);
    const selection *chosen = input_selection(files->in);
    if (chosen->first_width == 0 && chosen->definition_count == 0 && team_writes(work->members))
        fputs("clhist: warning: the input is empty\n", stderr);
    if (work->can_reopen && !options->flatten && is_better_flat(chosen->first))
        return fail_because(error, STATUS_BAD_INPUT, CAUSE_ARRAY_IS_NO_TABLE, NULL,
                            "%s is no table", chosen->first_name);
    return choose_table(work, chosen, error) &&
           (work->position_count == 0 ||
            reading_start(files, options, work->positions, work->position_count, error));
}

static bool open_table_or_flatten(job *work, reading *files, failure *error) {
    if (open_table(work, files, error))
        return true;
    if (!work->can_reopen || work->options.flatten || work->table_count > 0 ||
        !failure_has_cause(error, CAUSE_ARRAY_IS_NO_TABLE))
        return false;
    reading_close(files);
    *files = (reading){0};
    work->options.flatten = true;
    if (team_writes(work->members) && !work->options.quiet)
        fputs("clhist: note: each array is taken as one column, as with --flatten\n", stderr);
    return open_table(work, files, error);
}

static bool ensure_context(job *work, uint64_t expected_rows, failure *error) {
    const char *device = work->options.device;
    if (work->has_context)
        return true;
    work->has_context = true;
    return team_choose_device(work->members, &device, error) &&
           context_for(&work->options, device, expected_rows, &work->context, error);
}

static bool describe_table(job *work, failure *error) {
    reading files = {0};
    bool ok = open_table_or_flatten(work, &files, error);
    if (ok && files.queries) {
        ok = ensure_context(work, input_estimate_rows(files.in), error) &&
             survey_table((quantile_passes){&work->options, work->members, &files, work->context},
                          description_is_drawn(&work->options), &work->all, error);
    }
    if (ok && work->table_count++ == 0) {
        reading_print_skipped(&files);
        ok = reading_warn_of_cuts(&files, &work->options, work->members, error);
    }
    reading_close(&files);
    return ok;
}

static int compare_positions(const void *first, const void *second) {
    const column_description *a = first, *b = second;
    return (a->position > b->position) - (a->position < b->position);
}

static bool describe_tables(job *work, failure *error) {
    do {
        if (!describe_table(work, error))
            return false;
    } while (work->has_more);
    if (work->options.columns.count == 0 && work->all.count > 0)
        qsort(work->all.columns, work->all.count, sizeof *work->all.columns, compare_positions);
    return true;
}

static void report(const job *work, double start) {
    context_print_notice(work->context);
    context_print_agreement(&work->options, work->context);
    if (!work->options.profile)
        return;
    char name[256];
    context_name(work->context, name, sizeof name);
    profile_print_text("device", name);
    profile_print_seconds("total", seconds_now() - start);
}

bool describe_run(const cli_options *options, const team *members, failure *error) {
    double start = seconds_now();
    job work = {*options, members, .can_reopen = can_reopen(&options->files)};
    work.options.skip_bad_rows = true;
    bool writes = team_writes(members);
    bool ok = reading_check_outputs(options, error) &&
              (!writes || description_check_outputs(options, error)) &&
              describe_tables(&work, error) &&
              (!writes || description_write(options, &work.all, error));
    if (ok && writes && work.has_context)
        report(&work, start);
    description_free(&work.all);
    clhist_context_destroy(work.context);
    free(work.is_done);
    free(work.positions);
    return ok;
}
