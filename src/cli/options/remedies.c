#include "cli/options/remedies.h"

#include <stdio.h>

/* The new message for each cause. "%m" is the message so far, "%s" the cause's argument, and "%%" a
 * percent sign. */
static const char *const wordings[CAUSE_COUNT] = {
    [CAUSE_OUT_OF_MEMORY] = "%m",

    /* Options that do not suit the file */
    [CAUSE_NOT_RAW] = "%m; leave out --type",
    [CAUSE_MAY_BE_RAW] = "%m; if it is raw binary, give its type, such as --type f32",
    [CAUSE_NO_DATASETS] = "--dataset is for HDF5 and .npz files, and %s is neither",
    [CAUSE_NO_LINES_TO_SKIP] = "--skip-lines is for text tables, and %s is not read as one",
    [CAUSE_NO_HEADER_ROW] = "--header is for text tables, and %s is not read as one",
    [CAUSE_NO_ARRAY_TO_FLATTEN] = "--flatten is for arrays, and %m",
    [CAUSE_NO_WHOLE_ARRAY] = "--axis is for arrays, and %m",

    /* Text tables */
    [CAUSE_AMBIGUOUS_DELIMITER] =
        ("%m. Give --delimiter , if its comma separates columns,\n--decimal , if it is a decimal "
         "comma, or --decimal . if it groups thousands"),
    [CAUSE_AMBIGUOUS_HEADER] = "%m; give --header or --no-header",
    [CAUSE_AMBIGUOUS_COMMA] =
        "%m: give --decimal , if that is a decimal comma, or --decimal . if it groups thousands",
    [CAUSE_AMBIGUOUS_POINT] =
        "%m: give --decimal . if that is a decimal point, or --decimal , if it groups thousands",
    [CAUSE_DECIMAL_COMMA] = "%m; for decimal commas, give --decimal ,",
    [CAUSE_DECIMAL_POINT] = "%m; for decimal points, give --decimal .",
    [CAUSE_BAD_ROW] = "%m\n--skip-bad-rows skips and counts such rows",
    [CAUSE_MAY_BE_TITLE] = "%m; if line %s is a title, give --skip-lines %s",
    [CAUSE_MAY_BE_MISREAD] =
        "%m; if the table is misread, see --delimiter, --header and --skip-lines",

    [CAUSE_MAY_MARK_ABSENCE] = "%m; if it marks an absent value, give --na '%s'",
    [CAUSE_DOTS_MAY_GROUP] =
        "%m; give --decimal , if its dot groups thousands, or --decimal . to say that it does not",
    [CAUSE_HEADER_ASSUMED] = "%m; give --no-header if it is data, or --header",
    [CAUSE_EMPTY_SO_FAR] = "%m\nthe column's first rows are empty; leave it out with -c",
    [CAUSE_HEADER_REPEATED] = "%m; if files were joined with their headers, name each file instead",

    /* What a column holds */
    [CAUSE_MAY_BE_TEXT] = "%m; for a bin for each text, give --as-text '%s'",
    [CAUSE_MAY_MEAN_TEXT] = "%m; to compare it as it is written, give --as-text '%s'",
    [CAUSE_MAY_BE_TIMES] =
        "%m; say how to read it, as in --time-format '%s=epoch-s', or -ms, -us or -ns",
    [CAUSE_AXIS_NEEDS_NAME] = "%m; text and times are binned only if named, as with -c '%s'",
    [CAUSE_MAY_MEAN_SECONDS] = "%m; for its seconds, give --define 'seconds=`%s`' and use that",
    [CAUSE_DIGITS_LOST] = "%m; give --as-text '%s'",
    [CAUSE_PARTLY_NUMERIC] = "%m; give --na for text that marks an absent value, such as --na '%s'",
    [CAUSE_TIME_NEEDS_FORMAT] =
        "%m; give --time-format, such as %%d/%%m/%%Y, %%m/%%d/%%Y or '%%d %%b %%Y'",
    [CAUSE_FORMAT_MAY_BE_WRONG] =
        "%m; check the order of day and month in --time-format, where %%Y is 2024 and %%y is 24",
    [CAUSE_TIME_FORMAT_UNUSED] = "%m; name the column, as in --time-format 'COL=%s'",
    [CAUSE_DECLARED_IN_VAIN] =
        "%m; --as-text and --time-format are for axes, groups, cuts and definitions",

    /* Arrays */
    [CAUSE_ARRAY_IS_NO_TABLE] = "%m; --flatten reads all of it as one column",
    [CAUSE_MAY_MEAN_FLAT_ARRAY] = "%m; --flatten reads all of it as one column",
    [CAUSE_MAY_MEAN_ONE_ARRAY] = "%m; --dataset chooses one array or group",
    [CAUSE_MAY_MEAN_WHOLE_ARRAY] = "%m, and --axis summarises it along some axes",
    [CAUSE_SEVERAL_ARRAYS] = "%m; choose one with --dataset: %s",
    [CAUSE_TOO_MANY_ARRAYS] = "%m; choose some with --dataset",
    [CAUSE_GROUPS_TOO_DEEP] = "%m; choose one with --dataset",
    [CAUSE_ARRAY_HAS_FIELDS] = "%m; leave out --axis",
    [CAUSE_UNEQUAL_LENGTHS] = "%m; choose columns of one length with -c or --dataset",
    [CAUSE_UNEQUAL_ORDERS] = "%m, so --flatten cannot pair their values; save both in C order",
    [CAUSE_PARTIAL_RAW_ROW] = "%m; it is truncated, or --type or --dims is wrong",
    [CAUSE_RAW_ROW_TOO_WIDE] = "--dims %m",

    /* Columns and cuts */
    [CAUSE_NO_DEFAULT_COLUMNS] = "%m with -c%s",
    [CAUSE_WORTH_DESCRIBING] = "%m\nclhist describe shows what each one holds",
    [CAUSE_OTHER_COLUMNS] = "%m\nits columns are %s",
    [CAUSE_NUMERIC_COLUMNS] = "%m\nthe numeric columns are %s",
    [CAUSE_MAY_MEAN_EXPRESSION] = "%m\nan expression gets its name from --define NAME=EXPR",
    [CAUSE_MAY_MEAN_SEVERAL] = "%m\n--by, --weight-column and --value-column take one column each",
    [CAUSE_GROUPS_NEED_AXES] = "%m; for one figure a group, give -c in place of --by",
    [CAUSE_EMPTY_COLUMN_NAME] = "-c %m",
    [CAUSE_TOO_MANY_COORDINATES] = "%m, and -c names more columns",
    [CAUSE_IN_CUT] = "--where %m",
    [CAUSE_IN_DEFINITION] = "--define %m",

    /* Saved results, writers and plots */
    [CAUSE_NOT_A_SAVED_RESULT] = "%m; save one with -o NAME.npz or -o NAME.json",
};

static void expand(const failure_cause *cause, const char *message, char *out, size_t capacity) {
    size_t used = 0;
    for (const char *next = wordings[cause->code]; *next && used < capacity; next++) {
        char literal[] = {*next, '\0'};
        const char *part = *next != '%'     ? literal
                           : *++next == 'm' ? message
                           : *next == 's'   ? cause->argument
                                            : literal;
        used += (size_t)snprintf(out + used, capacity - used, "%s", part);
    }
}

void remedies_add(failure *report) {
    size_t count = report->cause_count;
    for (size_t i = 0; i < count; i++) {
        char text[sizeof report->message];
        expand(&report->causes[i], report->message, text, sizeof text);
        failure_set(report, report->status, "%s", text);
    }
}
