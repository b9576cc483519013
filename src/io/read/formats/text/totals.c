#include "io/read/formats/text/totals.h"

#include "io/read/formats/text/cell.h"
#include "io/read/names.h"

#include <string.h>

enum {
    CELLS_SEEN = 256
};

static const char *const total_words[] = {"total", "totals", "grand total", "sum", NULL};
static const char *const footer_words[] = {"source",  "sources", "note",   "notes", "mean",
                                           "average", "avg",     "median", "min",   "max",
                                           "minimum", "maximum", "count",  NULL};

/* Looks at the first cell that is filled, up to any colon. */
static bool is_labelled(const field *cells, size_t count, const char *const *words) {
    field label = {0};
    for (size_t i = 0; i < count && label.start == label.end; i++)
        label = cell_trim(cells[i]);
    if (label.start == label.end)
        return false;
    const char *colon = memchr(label.start, ':', (size_t)(label.end - label.start));
    for (; *words; words++)
        if (names_alike(label.start, (size_t)((colon ? colon : label.end) - label.start), *words,
                        strlen(*words)))
            return true;
    return false;
}

static size_t count_numbers(const field *cells, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += cell_may_be_number(cells[i]);
    return found;
}

bool totals_have_label(const field *cells, size_t count) {
    return is_labelled(cells, count, total_words);
}

bool totals_are_in(const field *cells, size_t count) {
    return totals_have_label(cells, count) && count_numbers(cells, count) > 0;
}

bool totals_end_table(scanner rest) {
    if (rest.end - rest.next >= TOTALS_REACH)
        return false;
    while (rest.next < rest.end) {
        if (rows_comment_mark(&rest)) {
            rows_skip_line(&rest);
            continue;
        }
        field cells[CELLS_SEEN];
        size_t count = rows_split(&rest, cells, CELLS_SEEN).count;
        count = count < CELLS_SEEN ? count : CELLS_SEEN;
        size_t numbers = count_numbers(cells, count);
        bool is_prose = splits_at_spaces(rest.delimiter) && count > 3 * numbers + 1;
        if (numbers > 0 && !is_prose && !is_labelled(cells, count, footer_words))
            return false;
    }
    return true;
}
