#include "io/write/summaries.h"

#include "io/printable.h"
#include "io/write/csv.h"
#include "io/write/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    FIGURES = 10,
    MAX_FIELDS = CLHIST_MAX_RANK + FIGURES + MAX_PERCENTILES,
    SHOWN_NAME_SIZE = 48
};

static const char *const figure_names[FIGURES] = {"count", "missing", "min",   "max",   "sum",
                                                  "mean",  "std",     "norm1", "norm2", "norm_max"};

/* The header or a row, without the column's name. */
typedef struct line {
    char fields[MAX_FIELDS][NUMBER_TEXT_SIZE];
    uint32_t count;
} line;

static void format_header(const summary_list *list, line *out) {
    out->count = 0;
    for (uint32_t i = 0; i < list->kept_count; i++)
        snprintf(out->fields[out->count++], NUMBER_TEXT_SIZE, "axis_%u", list->kept_axes[i]);
    for (uint32_t i = 0; list->rows && i < FIGURES; i++)
        snprintf(out->fields[out->count++], NUMBER_TEXT_SIZE, "%s", figure_names[i]);
    for (uint32_t i = 0; i < list->percentile_count; i++) {
        char number[NUMBER_TEXT_SIZE];
        format_double(number, list->percentiles[i]);
        snprintf(out->fields[out->count++], NUMBER_TEXT_SIZE, "p%.30s", number);
    }
}

static void format_real(char *out, double value, bool rounded) {
    if (rounded && isfinite(value) && (value != rint(value) || fabs(value) >= 1e15))
        snprintf(out, NUMBER_TEXT_SIZE, "%.7g", value);
    else
        format_double(out, value);
}

static void format_extreme(char *out, const clhist_summary *summary, double real, uint64_t whole,
                           bool rounded) {
    if (summary->count > 0 && summary->type == CLHIST_I64)
        snprintf(out, NUMBER_TEXT_SIZE, "%" PRId64, (int64_t)whole);
    else if (summary->count > 0 && summary->type == CLHIST_U64)
        format_count(out, whole);
    else
        format_real(out, real, rounded);
}

static void format_figures(const clhist_summary *one, bool rounded, line *out) {
    format_count(out->fields[out->count++], one->count);
    format_count(out->fields[out->count++], one->missing);
    format_extreme(out->fields[out->count++], one, one->min, one->integer_min, rounded);
    format_extreme(out->fields[out->count++], one, one->max, one->integer_max, rounded);
    const double reals[] = {one->sum, one->mean, one->std, one->norm1, one->norm2, one->norm_max};
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++)
        format_real(out->fields[out->count++], reals[i], rounded);
}

static void format_row(const summary_list *list, uint64_t row, bool rounded, line *out) {
    const clhist_summary *one = list->rows ? &list->rows[row] : NULL;
    uint64_t place = row;
    for (uint32_t i = list->kept_count; i-- > 0; place /= list->kept_lengths[i])
        format_count(out->fields[i], place % list->kept_lengths[i]);
    out->count = list->kept_count;
    if (one)
        format_figures(one, rounded, out);
    for (uint32_t i = 0; i < list->percentile_count; i++) {
        clhist_quantile found = list->quantiles[row * list->percentile_count + i];
        char *field = out->fields[out->count++];
        /* One that is a sample has all its digits. */
        if (one && (found.weight == 0 || found.lower.u64 == found.upper.u64))
            format_extreme(field, one, found.value, found.lower.u64, rounded);
        else
            format_real(field, found.value, rounded);
    }
}

/* Line 0 is the header. Returns the name that goes in front, or NULL. */
static const char *format_line(const summary_list *list, uint64_t number, bool rounded, line *out) {
    if (number == 0)
        format_header(list, out);
    else
        format_row(list, number - 1, rounded, out);
    if (!list->names)
        return NULL;
    return number == 0 ? "column" : list->names[number - 1];
}

void summaries_write_csv(const summary_list *list, char delimiter, FILE *stream) {
    for (uint64_t number = 0; number <= list->count && !ferror(stream); number++) {
        line text;
        const char *name = format_line(list, number, false, &text);
        if (name) {
            csv_write_text(name, delimiter, stream);
            fputc(delimiter, stream);
        }
        for (uint32_t i = 0; i < text.count; i++)
            fprintf(stream, "%s%c", text.fields[i], i + 1 < text.count ? delimiter : '\n');
    }
}

/* Not text_columns(), since the layout of this table is released output. */
static int count_characters(const char *text) {
    int count = 0;
    for (uint32_t character; *text; count++)
        text = text_next(text, &character);
    return count;
}

static void widen(int *width, const char *text) {
    if (count_characters(text) > *width)
        *width = count_characters(text);
}

void summaries_write_aligned(const summary_list *list, FILE *stream) {
    int widths[MAX_FIELDS] = {0}, name_width = 0;
    char shown[SHOWN_NAME_SIZE];
    line text;
    for (uint64_t number = 0; number <= list->count; number++) {
        const char *name = format_line(list, number, true, &text);
        if (name)
            widen(&name_width, text_printable(shown, sizeof shown, name));
        for (uint32_t i = 0; i < text.count; i++)
            widen(&widths[i], text.fields[i]);
    }
    for (uint64_t number = 0; number <= list->count && !ferror(stream); number++) {
        const char *name = format_line(list, number, true, &text);
        if (name) {
            text_printable(shown, sizeof shown, name);
            fprintf(stream, "%s%*s  ", shown, name_width - count_characters(shown), "");
        }
        for (uint32_t i = 0; i < text.count; i++)
            fprintf(stream, "%*s%s", widths[i], text.fields[i], i + 1 < text.count ? "  " : "\n");
    }
}

static void write_json_name(const char *name, FILE *stream) {
    fputs("\"column\": ", stream);
    text_write_json(name, "", stream);
    fputs(", ", stream);
}

/* JSON has no NaN and no infinity, so they become null and a string. */
static void write_json_figure(const char *name, const char *number, FILE *stream) {
    const char *quote = strstr(number, "inf") ? "\"" : "";
    fprintf(stream, "\"%s\": %s%s%s", name, quote, strstr(number, "nan") ? "null" : number, quote);
}

void summaries_write_json(const summary_list *list, FILE *stream) {
    line header, text;
    format_header(list, &header);
    fputs("{\"summaries\": [", stream);
    for (uint64_t row = 0; row < list->count && !ferror(stream); row++) {
        format_row(list, row, false, &text);
        fputs(row > 0 ? ",\n  {" : "\n  {", stream);
        if (list->names)
            write_json_name(list->names[row], stream);
        for (uint32_t i = 0; i < text.count; i++) {
            write_json_figure(header.fields[i], text.fields[i], stream);
            fputs(i + 1 < text.count ? ", " : "}", stream);
        }
    }
    fputs("\n]}\n", stream);
}
