/* Written as a stream: a tree of millions of numbers would take many times their memory. What UHI
 * has no place for goes in writer_info. */
#include "io/saved/json.h"

#include "io/saved/uhi_write.h"

#include <inttypes.h>
#include <math.h>

static bool check_axis(const clhist_axis_options *options, failure *error) {
    const clhist_axis *axis = &options->axis;
    if (is_category(options))
        return labels_are_utf8(&options->category.labels) ||
               fail_usage(error, "JSON cannot carry a label that is not UTF-8" USE_NPZ);
    if (isinf(axis->edges[0]) || isinf(axis->edges[axis->bins]))
        return fail_usage(error, "JSON cannot carry an infinite edge" USE_NPZ);
    for (uint64_t i = 0; i < axis->bins; i++) {
        if (axis->edges[i] != axis->edges[i + 1])
            continue;
        if (is_time(options))
            return fail_usage(error, "JSON gives times as seconds in float64, which cannot tell "
                                     "these edges apart" USE_NPZ);
        return fail_usage(error, "JSON cannot carry the repeated edge %g" USE_NPZ, axis->edges[i]);
    }
    return true;
}

static bool check_description(const saved_description *saved, failure *error) {
    const clhist_histogram_options *options = &saved->options;
    if (options->sparse &&
        (version_1_suffices(saved) || options->axes[0].kind == CLHIST_AXIS_DISTINCT))
        return fail_usage(error, "JSON cannot carry sparse cells or distinct values" USE_NPZ);
    if (options->statistic == CLHIST_STATISTIC_MIN || options->statistic == CLHIST_STATISTIC_MAX)
        return fail_usage(error, "JSON cannot carry a minimum or a maximum" USE_NPZ);
    if (options->statistic > CLHIST_STATISTIC_MAX)
        return fail_usage(error, "JSON cannot carry a median or a percentile" USE_NPZ);
    bool ok = true;
    for (uint32_t i = 0; ok && i < options->rank; i++)
        ok = check_axis(&saved->axes[i].options, error);
    return ok;
}

bool json_check_options(const result *shown, failure *error) {
    saved_description saved;
    return describe_result(shown, &saved, error) && check_description(&saved, error);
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
        if (type == CLHIST_F64)
            format_double(text, ((const double *)data)[i]);
        else
            format_integer(text, type == CLHIST_I32 ? ((const int32_t *)data)[i]
                                                    : ((const int64_t *)data)[i]);
        fprintf(stream, "%s%s", i ? " " : "", text);
    }
    fputc('"', stream);
}

static bool write_accumulators(const result_cells *cells, arena *memory, FILE *stream,
                               failure *error) {
    clhist_state state = {.size = sizeof state};
    if (!library_ok(clhist_histogram_export(cells->shown.histogram, &state), error))
        return false;
    /* A spread is kept as digits in every mode: rounded sums would cancel to noise. */
    bool keeps_digits = cells->options.statistic == CLHIST_STATISTIC_STD ||
                        (cells->options.statistic && cells->options.variance);
    for (uint32_t i = 0; i < state.accumulator_count; i++) {
        const clhist_accumulator *raw = &state.accumulators[i];
        char key[MEMBER_NAME_SIZE];
        raw_member_name(key, raw, "");
        if (raw->type == CLHIST_I32 && !keeps_digits) {
            const double *rounded = round_accumulator(raw, state.cells, memory, error);
            if (!rounded)
                return false;
            write_packed(key, CLHIST_F64, rounded, state.cells, stream);
            continue;
        }
        write_packed(key, raw->type, raw->data, state.cells * raw->width, stream);
        if (raw->type == CLHIST_I32) {
            write_key(raw_member_name(key, raw, "_exponent"), stream);
            fprintf(stream, "%" PRId32, raw->exponent);
        }
    }
    return true;
}

static void write_field(const char *key, const saved_field *field, FILE *stream) {
    if (field->text && !*field->text)
        return;
    write_key(key, stream);
    if (field->text)
        uhi_write_string(*field->text, stream);
    else if (field->flag)
        fputs(*field->flag ? "true" : "false", stream);
    else
        fprintf(stream, "%" PRIu64, *field->count);
}

static void write_axis_info(saved_description *saved, uint32_t index, FILE *stream) {
    const clhist_axis_options *axis = &saved->axes[index].options;
    char key[MEMBER_NAME_SIZE];
    write_key(axis_member_name(key, "axis_kind", index), stream);
    uhi_write_string(axis_kind_name(axis->axis.kind), stream);
    field_list fields = fields_of_axis(saved, index);
    for (const saved_field *field = fields.items; field < fields.items + fields.count; field++)
        write_field(axis_member_name(key, field->name, index), field, stream);
    axis_member_name(key, "edges", index);
    if (is_time(axis))
        write_packed(key, CLHIST_I64, axis->time.edges, axis->axis.bins + 1, stream);
    else if (!is_category(axis))
        write_packed(key, CLHIST_F64, axis->axis.edges, axis->axis.bins + 1, stream);
}

static void write_description(saved_description *saved, FILE *stream) {
    fputs("    \"writer_info\": {\n      \"clhist\": {\n        \"version\": ", stream);
    uhi_write_string(clhist_version(), stream);
    write_key("format_version", stream);
    fprintf(stream, "%" PRIu64, saved->version);
    write_key("statistic", stream);
    uhi_write_string(statistic_name(saved->options.statistic), stream);
    field_list fields = fields_of(saved);
    for (size_t i = 0; i < fields.count; i++)
        write_field(fields.items[i].name, &fields.items[i], stream);
    for (uint32_t i = 0; i < saved->options.rank; i++)
        write_axis_info(saved, i, stream);
}

bool json_write(const result_cells *cells, FILE *stream, failure *error) {
    saved_description saved;
    storage_arrays arrays;
    arena memory = {0};
    bool ok = describe_result(&cells->shown, &saved, error) && check_description(&saved, error) &&
              uhi_list_arrays(cells, &memory, &arrays, error);
    if (ok) {
        saved.options.exact = false;
        fputs("{\n  \"histogram\": {\n    \"uhi_schema\": 1,\n    \"axes\": [\n", stream);
        for (uint32_t axis = 0; axis < saved.options.rank; axis++) {
            uhi_write_axis(&cells->shown.axes[axis], stream);
            fputs(axis + 1 < saved.options.rank ? ",\n" : "\n    ],\n", stream);
        }
        uhi_write_storage(cells, &arrays, stream);
        write_description(&saved, stream);
        ok = !json_needs_raw(&saved) || write_accumulators(cells, &memory, stream, error);
        fputs("\n      }\n    }\n  }\n}\n", stream);
    }
    arena_free(&memory);
    return ok;
}
