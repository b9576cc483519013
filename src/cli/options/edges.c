#include "cli/options/edges.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NUMBER_LENGTH = 1100 /* every digit of any float64 */
};

/* Whether the text is a whole number that `real` only approximates. */
static bool was_rounded(span text, double real) {
    while (text.length > 1 && strchr("+-0", text.text[0]))
        text = (span){text.text + 1, text.length - 1};
    for (size_t i = 0; i < text.length; i++)
        if (!isdigit((unsigned char)text.text[i]))
            return false;
    if (fabs(real) < 0x1p53)
        return false;
    char digits[320];
    snprintf(digits, sizeof digits, "%.0f", fabs(real));
    return !span_is(text, digits);
}

static bool add_edge(const char *place, span text, edge_list *list, failure *error) {
    double edge;
    if (!parse_real(place, text, &edge, error))
        return false;
    if (was_rounded(text, edge))
        return fail_usage(error,
                          "%s: edges are float64, which cannot hold %.*s; the nearest is %.0f",
                          place, SPAN_SHOWN(text), edge);
    if (list->count > 0 && edge < list->edges[list->count - 1])
        return fail_usage(error, "%s: %.*s is below the edge before it; edges must not decrease",
                          place, SPAN_SHOWN(text));
    if (list->count > CLHIST_MAX_BINS)
        return fail_usage(error, "%s: an axis has at most 2^28 bins", place);
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 64;
        double *edges = reallocarray(list->edges, capacity, sizeof *edges);
        if (!edges)
            return fail_memory(error);
        list->edges = edges;
        list->capacity = capacity;
    }
    list->edges[list->count++] = edge;
    return true;
}

static bool scan_file(FILE *file, const char *path, edge_list *list, failure *error) {
    char text[MAX_NUMBER_LENGTH], place[512];
    size_t length = 0, line = 1;
    bool in_comment = false;
    for (int next = 0; next != EOF;) {
        next = getc(file);
        in_comment = next != '\n' && (in_comment || next == '#');
        bool separates = next == EOF || in_comment || next == ',' || isspace(next);
        if (!separates && length == sizeof text)
            return fail_input(error, "%s, line %zu: this is not a list of edges", path, line);
        if (!separates) {
            text[length++] = (char)next;
        } else if (length > 0) {
            snprintf(place, sizeof place, "%s, line %zu", path, line);
            if (!add_edge(place, (span){text, length}, list, error)) {
                error->status = STATUS_BAD_INPUT;
                return false;
            }
            length = 0;
        }
        line += next == '\n';
    }
    if (ferror(file))
        return fail_errno(error, "cannot read %s", path);
    return list->count >= 2 || fail_input(error, "%s: an axis needs at least two edges", path);
}

static bool read_file(span name, edge_list *list, failure *error) {
    char *path = strndup(name.text, name.length);
    if (!path)
        return fail_memory(error);
    FILE *file = fopen(path, "re");
    bool ok = file ? scan_file(file, path, list, error) : fail_errno(error, "cannot open %s", path);
    if (file)
        fclose(file);
    free(path);
    return ok;
}

bool edges_read(span text, edge_list *list, failure *error) {
    if (text.length > 0 && text.text[0] == '@')
        return read_file((span){text.text + 1, text.length - 1}, list, error);
    for (span item; span_next(&text, ',', &item);)
        if (!add_edge("--edges", item, list, error))
            return false;
    return list->count >= 2 ||
           fail_usage(error, "--edges: an axis needs at least two edges; --bins takes a count");
}
