/* The one table of output formats, from which -o and --format choose. */
#ifndef CLI_OPTIONS_FORMATS_H
#define CLI_OPTIONS_FORMATS_H

#include "cli/options/style.h"
#include "io/result/cells.h"
#include "io/write/summaries.h"
#include "plot/plot.h"

#include <stdio.h>

struct output_format;
struct write_request;
typedef bool (*format_writer)(const struct output_format *format,
                              const struct write_request *request, failure *error);

/* What is to be written, and where it goes. The caller checks the stream for errors. */
typedef struct write_request {
    const result *shown;
    /* Unless the format is a saved one, it gets the cells of `shown`, its series, or the choice. */
    const result_cells *cells;
    const comparison *compared;
    const summary_list *summaries;
    const void *other; /* what has a writer of its own, for every format */
    format_writer write_other;
    plot_style style;
    FILE *stream;
    const char *path; /* for messages */
} write_request;

typedef enum format_kind {
    FORMAT_TABLE,
    FORMAT_SAVED,
    FORMAT_PLOT
} format_kind;

typedef struct output_format {
    const char *name; /* the extension of a file, and the word for --format */
    bool is_for_files, is_for_stdout;
    format_kind kind;
    int variant; /* for functions that serve several formats */
    format_writer write;

    /* These may be NULL. `check` fails, saying why, if this build lacks the format, or if the
     * format cannot carry a result, which may be NULL or still empty. */
    void (*write_summaries)(const struct output_format *format, const write_request *request);
    bool (*check)(const struct output_format *format, const result *shown, failure *error);
} output_format;

/* Both are NULL if there is none. */
const output_format *format_named(const char *name);
const output_format *format_of_file(const char *path);

/* The words that --format takes. NULL past the last. */
const char *format_choice(uint32_t index);

/* Writes ".csv, .tsv or .json", with `conjunction` before the last, and returns it. */
const char *format_extensions(bool for_summaries, const char *conjunction, char *text,
                              size_t capacity);

#endif
