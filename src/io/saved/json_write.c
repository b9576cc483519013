/* Written as a stream: a tree of millions of numbers would take many times their memory. */
#include "io/saved/json.h"

#include "io/printable.h"
#include "io/write/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define USE_NPZ "; save it as .npz"

bool json_check_options(const clhist_histogram_options *options, failure *error) {
    if (options->sparse)
        return fail_usage(error, "JSON cannot carry sparse cells or distinct values" USE_NPZ);
    if (options->statistic == CLHIST_STATISTIC_MIN || options->statistic == CLHIST_STATISTIC_MAX)
        return fail_usage(error, "JSON cannot carry a minimum or a maximum" USE_NPZ);
    for (const clhist_axis *axis = options->axes; axis < options->axes + options->rank; axis++) {
        if (isinf(axis->edges[0]) || isinf(axis->edges[axis->bins]))
            return fail_usage(error, "JSON cannot carry an infinite edge" USE_NPZ);
        for (uint64_t i = 0; i < axis->bins; i++)
            if (axis->edges[i] == axis->edges[i + 1])
                return fail_usage(error, "JSON cannot carry the repeated edge %g" USE_NPZ,
                                  axis->edges[i]);
    }
    return true;
}

static bool check_finite(const result_cells *cells, const double *values, const char *quantity,
                         failure *error) {
    for (uint64_t cell = 0; values && cell < cells->count; cell++)
        if (!isfinite(values[cell]))
            return fail_input(
                error, "JSON cannot carry NaN or infinity, and the %s of cell %" PRIu64 " is %s%s",
                quantity, cell, isnan(values[cell]) ? "NaN" : "infinite",
                cells->options.statistic > CLHIST_STATISTIC_SUM && isnan(values[cell])
                    ? ", as in any empty bin" USE_NPZ
                    : USE_NPZ);
    return true;
}

static bool check_cells(const result_cells *cells, failure *error) {
    return json_check_options(&cells->options, error) &&
           check_finite(cells, cells->values, result_quantity(&cells->shown), error) &&
           check_finite(cells, cells->variances, "variance", error);
}

/* In printable ASCII with no markup, so that the file is safe in a terminal or a web page. */
static void write_string(const char *text, FILE *stream) {
    text_write_json(text, "<>&", stream);
}

/* Always with a point or an exponent, or readers would take it for an integer. */
static void write_real(double value, FILE *stream) {
    char text[NUMBER_TEXT_SIZE];
    format_double(text, value);
    fputs(text, stream);
    if (!strpbrk(text, ".e"))
        fputs(".0", stream);
}

static void write_key(const char *key, FILE *stream) {
    fprintf(stream, ",\n        \"%s\": ", key);
}

/* writer_info may hold no arrays, so numbers go in a string with spaces between. */
static void write_packed(const char *key, clhist_type type, const void *data, uint64_t count,
                         FILE *stream) {
    write_key(key, stream);
    fputc('"', stream);
    for (uint64_t i = 0; i < count && !ferror(stream); i++) {
        char text[NUMBER_TEXT_SIZE];
        if (type == CLHIST_U64)
            format_count(text, ((const uint64_t *)data)[i]);
        else
            format_double(text, type == CLHIST_I32 ? ((const int32_t *)data)[i]
                                                   : ((const double *)data)[i]);
        fprintf(stream, "%s%s", i ? " " : "", text);
    }
    fputc('"', stream);
}

/* Has the library round an exact sum, by presenting it as a sum of weights. */
static bool write_rounded(const result_cells *cells, const clhist_accumulator *sum, const char *key,
                          FILE *stream, failure *error) {
    clhist_histogram_options options = cells->options;
    options.statistic = CLHIST_STATISTIC_NONE;
    options.weighted = true;
    options.variance = false;
    options.method = NULL;
    clhist_state state = {.size = sizeof state,
                          .totals = cells->totals,
                          .cells = cells->count,
                          .accumulator_count = 1,
                          .accumulators = {*sum}};
    state.accumulators[0].name = "w";
    result sums = {0};
    result_cells rounded;
    bool ok = library_ok(clhist_histogram_create(NULL, &options, &sums.histogram), error) &&
              library_ok(clhist_histogram_import(sums.histogram, &state), error) &&
              result_set_histogram(&sums, sums.histogram, error) &&
              cells_read(&sums, &rounded, error);
    if (ok) {
        write_packed(key, CLHIST_F64, rounded.values, rounded.count, stream);
        cells_free(&rounded);
    }
    clhist_histogram_destroy(sums.histogram);
    return ok;
}

static bool write_accumulators(const result_cells *cells, FILE *stream, failure *error) {
    clhist_state state = {.size = sizeof state};
    bool ok = library_ok(clhist_histogram_export(cells->shown.histogram, &state), error);
    for (uint32_t i = 0; ok && i < state.accumulator_count; i++) {
        const clhist_accumulator *raw = &state.accumulators[i];
        char key[MEMBER_NAME_SIZE];
        raw_member_name(key, raw, "");
        /* A deviation is kept as digits in every mode: rounded sums would cancel to noise. */
        if (raw->type == CLHIST_I32 && cells->options.statistic != CLHIST_STATISTIC_STD) {
            ok = write_rounded(cells, raw, key, stream, error);
            continue;
        }
        write_packed(key, raw->type, raw->data, state.cells * raw->width, stream);
        if (raw->type == CLHIST_I32) {
            write_key(raw_member_name(key, raw, "_exponent"), stream);
            fprintf(stream, "%" PRId32, raw->exponent);
        }
    }
    return ok;
}

static void write_fields(const result_cells *cells, FILE *stream) {
    result_cells copy = *cells;
    copy.options.exact = false;
    field_list fields =
        fields_of(format_version_of(&cells->shown), &copy.shown, &copy.options, &copy.totals);
    write_key("statistic", stream);
    write_string(statistic_name(cells->options.statistic), stream);
    for (size_t i = 0; i < TEXT_FIELD_COUNT; i++) {
        if (*fields.texts[i].value) {
            write_key(fields.texts[i].name, stream);
            write_string(*fields.texts[i].value, stream);
        }
    }
    for (size_t i = 0; i < fields.flag_count; i++) {
        write_key(fields.flags[i].name, stream);
        fputs(*fields.flags[i].value ? "true" : "false", stream);
    }
    for (size_t i = 0; i < ROW_FIELD_COUNT; i++) {
        write_key(fields.rows[i].name, stream);
        fprintf(stream, "%" PRIu64, *fields.rows[i].value);
    }
}

static bool write_writer_info(const result_cells *cells, FILE *stream, failure *error) {
    fputs("    \"writer_info\": {\n      \"clhist\": {\n        \"version\": ", stream);
    write_string(clhist_version(), stream);
    write_key("format_version", stream);
    fprintf(stream, "%" PRIu64, format_version_of(&cells->shown));
    write_fields(cells, stream);
    for (uint32_t i = 0; i < cells->options.rank; i++) {
        const clhist_axis *axis = &cells->options.axes[i];
        char key[MEMBER_NAME_SIZE];
        write_key(axis_member_name(key, "axis_kind", i), stream);
        write_string(axis_kind_name(axis->kind), stream);
        write_packed(axis_member_name(key, "edges", i), CLHIST_F64, axis->edges, axis->bins + 1,
                     stream);
    }
    bool ok =
        !json_needs_raw(&cells->shown, &cells->options) || write_accumulators(cells, stream, error);
    fputs("\n      }\n    }\n", stream);
    return ok;
}

static void write_axis(const clhist_axis *axis, const char *name, bool flow, FILE *stream) {
    double lower = axis->edges[0], upper = axis->edges[axis->bins];
    bool even = axis->kind == CLHIST_AXIS_REGULAR || axis->kind == CLHIST_AXIS_INTEGER;
    /* Readers work out a regular axis from its span. */
    if (even && isfinite(upper - lower)) {
        fprintf(stream,
                "      {\"type\": \"regular\", \"bins\": %" PRIu64 ", \"lower\": ", axis->bins);
        write_real(lower, stream);
        fputs(", \"upper\": ", stream);
        write_real(upper, stream);
    } else {
        fputs("      {\"type\": \"variable\", \"edges\": [", stream);
        for (uint64_t i = 0; i <= axis->bins; i++) {
            write_real(axis->edges[i], stream);
            fputs(i < axis->bins ? ", " : "]", stream);
        }
    }
    const char *truth = flow ? "true" : "false";
    fprintf(stream, ",\n       \"underflow\": %s, \"overflow\": %s, \"circular\": false,\n", truth,
            truth);
    fputs("       \"metadata\": {\"name\": ", stream);
    write_string(name, stream);
    fputs(", \"label\": ", stream);
    write_string(name, stream);
    fputs("}}", stream);
}

/* Nested as the axes are, from `axis` on. With no `reals`, the counts. Returns the next cell. */
static uint64_t write_nested(const result_cells *cells, const double *reals, uint32_t axis,
                             uint64_t cell, FILE *stream) {
    bool innermost = axis + 1 == cells->options.rank;
    fputc('[', stream);
    for (uint64_t i = 0; i < cells->shape[axis] && !ferror(stream); i++) {
        if (i > 0)
            fputs(innermost ? ", " : ",\n        ", stream);
        if (!innermost)
            cell = write_nested(cells, reals, axis + 1, cell, stream);
        else if (reals)
            write_real(reals[cell++], stream);
        else
            fprintf(stream, "%" PRIu64, cells->counts[cell++]);
    }
    fputc(']', stream);
    return cell;
}

static void write_storage(const result_cells *cells, FILE *stream) {
    /* Readers take counts for their own variances. */
    bool with_variances = cells->variances && !cells->counts;
    fputs("    \"metadata\": {\"label\": ", stream);
    write_string(result_quantity(&cells->shown), stream);
    /* Without this, boost-histogram would do the same with sums and densities. */
    if (!cells->counts && !with_variances)
        fputs(", \"_variance_known\": false", stream);
    fprintf(stream, "},\n    \"storage\": {\n      \"type\": \"%s\",\n      \"values\": ",
            cells->counts    ? "int"
            : with_variances ? "weighted"
                             : "double");
    write_nested(cells, cells->values, 0, 0, stream);
    if (with_variances) {
        fputs(",\n      \"variances\": ", stream);
        write_nested(cells, cells->variances, 0, 0, stream);
    }
    fputs("\n    },\n", stream);
}

bool json_write(const result_cells *cells, FILE *stream, failure *error) {
    const clhist_histogram_options *options = &cells->options;
    if (!check_cells(cells, error))
        return false;
    fputs("{\n  \"histogram\": {\n    \"uhi_schema\": 1,\n    \"axes\": [\n", stream);
    for (uint32_t axis = 0; axis < options->rank; axis++) {
        write_axis(&options->axes[axis], saved_axis_name(&cells->shown, axis), options->flow,
                   stream);
        fputs(axis + 1 < options->rank ? ",\n" : "\n    ],\n", stream);
    }
    write_storage(cells, stream);
    if (!write_writer_info(cells, stream, error))
        return false;
    fputs("  }\n}\n", stream);
    return true;
}
