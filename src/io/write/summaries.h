/* Summaries as text. The caller checks the stream for errors. */
#ifndef IO_WRITE_SUMMARIES_H
#define IO_WRITE_SUMMARIES_H

#include <clhist.h>
#include <stdio.h>

enum {
    MAX_PERCENTILES = 128
};

/* A row is labelled by its name, or without names by its position on the axes that were kept. */
typedef struct summary_list {
    const clhist_summary *rows; /* NULL if there are only percentiles */
    uint64_t count;
    const char *const *names;
    uint32_t kept_count;
    uint32_t kept_axes[CLHIST_MAX_RANK];
    uint64_t kept_lengths[CLHIST_MAX_RANK];
    uint32_t percentile_count;
    const double *percentiles;
    const clhist_quantile *quantiles; /* row by row */
} summary_list;

void summaries_write_csv(const summary_list *list, char delimiter, FILE *stream);
void summaries_write_json(const summary_list *list, FILE *stream);

/* For people: in aligned columns, with seven digits. */
void summaries_write_aligned(const summary_list *list, FILE *stream);

#endif
