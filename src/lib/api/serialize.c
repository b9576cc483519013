/* A whole histogram as bytes: a header, then for each axis and each accumulator a record and what
 * belongs to it. Every part is little-endian and padded to 8 bytes, and a text ends with a NUL. The
 * bytes may come from anywhere, so they pass all the checks of creating and importing. */
#include <stdlib.h>

#include "api/histogram.h"
#include "core/util.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the format is that of memory");

static const char MAGIC[8] = "clhist\n";
/* A histogram is written in the lowest version that can hold it. */
enum {
    FIRST_VERSION = 1,
    /* A word after the header says whether it is derived, and each axis has an `axis_extras`. */
    VERSION_WITH_EXTRAS = 2
};

/* The bytes of a text, with its NUL; 0 if there is none. */
typedef uint64_t text_size;

typedef struct header {
    char magic[sizeof MAGIC];
    uint32_t version, rank;
    uint8_t statistic, weighted, variance, exact, flow, sparse, key_type, accumulator_count;
    clhist_totals totals;
    uint64_t cells;
    text_size weight_name, value_name;
} header;

/* Its name follows, and its edges if it has no formula for them. */
typedef struct axis_record {
    uint64_t kind, bins;
    double lo, hi;
    text_size name;
} axis_record;

/* Its label follows. Then a category axis has its numbers, or offsets and text as in Arrow; and a
 * time axis has a `time_record`, and its edges if it has no step. */
typedef struct axis_extras {
    uint8_t flow, is_open, grows, label_type;
    uint32_t added;
    text_size label;
} axis_extras;

typedef struct time_record {
    uint64_t tick, is_duration;
    int64_t start, stop;
    char step[sizeof((clhist_time_axis *)0)->step];
} time_record;

/* Its name and its data follow. */
typedef struct accumulator_record {
    uint32_t type, width;
    int64_t exponent;
    text_size name;
} accumulator_record;

/* ---- Writing ---- */

/* With no buffer, it only counts. */
typedef struct writer {
    char *buffer;
    uint64_t size;
} writer;

static void put_unpadded(writer *out, const void *bytes, uint64_t size) {
    if (out->buffer && size)
        memcpy(out->buffer + out->size, bytes, size);
    out->size += size;
}

static void put(writer *out, const void *bytes, uint64_t size) {
    put_unpadded(out, bytes, size);
    put_unpadded(out, &(uint64_t){0}, round_up(out->size, 8) - out->size);
}

static text_size size_of_text(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

static void put_axis(writer *out, clhist_axis_options described) {
    const clhist_axis *axis = &described.axis;
    axis_record record = {axis->kind, axis->bins, axis->lo, axis->hi, size_of_text(described.name)};
    put(out, &record, sizeof record);
    put(out, described.name, record.name);
    if (axis->kind == CLHIST_AXIS_EDGES)
        put(out, axis->edges, (axis->bins + 1) * sizeof *axis->edges);
}

static void put_labels(writer *out, const clhist_labels *labels) {
    if (labels->type != CLHIST_LABELS_TEXT) {
        put(out, labels->values.data, labels->count * sizeof(scalar));
        return;
    }
    uint64_t offset = 0;
    put(out, &offset, sizeof offset);
    for (uint64_t i = 0; i < labels->count; i++) {
        offset += strlen(labels->strings[i]);
        put(out, &offset, sizeof offset);
    }
    for (uint64_t i = 0; i < labels->count; i++)
        put_unpadded(out, labels->strings[i], strlen(labels->strings[i]));
    put(out, NULL, 0);
}

static void put_time(writer *out, const clhist_time_axis *time, uint64_t bins) {
    time_record record = {time->tick, time->is_duration, time->start, time->stop};
    memcpy(record.step, time->step, sizeof record.step);
    put(out, &record, sizeof record);
    if (!time->step[0])
        put(out, time->edges, (bins + 1) * sizeof *time->edges);
}

static void put_extras(writer *out, clhist_axis_options described) {
    const clhist_category_axis *category = &described.category;
    axis_extras extras = {(uint8_t)described.flow,   described.is_open,
                          category->grows,           (uint8_t)category->labels.type,
                          (uint32_t)category->added, size_of_text(described.label)};
    put(out, &extras, sizeof extras);
    put(out, described.label, extras.label);
    if (described.axis.kind == CLHIST_AXIS_CATEGORY)
        put_labels(out, &category->labels);
    if (described.axis.kind == CLHIST_AXIS_TIME)
        put_time(out, &described.time, described.axis.bins);
}

static bool needs_extras(const schema *shape, const clhist_state *state) {
    for (uint32_t a = 0; a < shape->rank; a++)
        if (shape->axes[a].label || shape->axes[a].is_open)
            return true;
    return !shape->is_plain || state->is_derived || (shape->statistic && shape->variance) ||
           schema_holds_quantiles(shape);
}

static void put_histogram(writer *out, const schema *shape, const clhist_state *state) {
    bool has_extras = needs_extras(shape, state);
    header head = {.version = has_extras ? VERSION_WITH_EXTRAS : FIRST_VERSION,
                   .rank = shape->rank,
                   .statistic = (uint8_t)shape->statistic,
                   .weighted = shape->weighted,
                   .variance = shape->variance,
                   .exact = shape->exact,
                   .flow = shape->flow,
                   .sparse = shape->sparse,
                   .key_type = (uint8_t)state->key_type,
                   .accumulator_count = (uint8_t)state->accumulator_count,
                   .totals = state->totals,
                   .cells = state->cells,
                   .weight_name = size_of_text(shape->weight_name),
                   .value_name = size_of_text(shape->value_name)};
    memcpy(head.magic, MAGIC, sizeof MAGIC);
    put(out, &head, sizeof head);
    if (has_extras)
        put(out, &(uint64_t){state->is_derived}, sizeof(uint64_t));
    if (shape->statistic == CLHIST_STATISTIC_PERCENTILE)
        put(out, &shape->percentile, sizeof shape->percentile);
    put(out, shape->weight_name, head.weight_name);
    put(out, shape->value_name, head.value_name);
    for (uint32_t a = 0; a < shape->rank; a++) {
        put_axis(out, axis_describe(&shape->axes[a]));
        if (has_extras)
            put_extras(out, axis_describe(&shape->axes[a]));
    }
    put(out, state->keys, state->cells * clhist_type_size(state->key_type));
    for (uint32_t a = 0; a < state->accumulator_count; a++) {
        const clhist_accumulator *each = &state->accumulators[a];
        accumulator_record record = {each->type, each->width, each->exponent,
                                     size_of_text(each->name)};
        put(out, &record, sizeof record);
        put(out, each->name, record.name);
        put(out, each->data, state->cells * each->width * clhist_type_size(each->type));
    }
}

clhist_status clhist_histogram_serialize(clhist_histogram *histogram, void *buffer,
                                         uint64_t capacity, uint64_t *size) {
    REQUIRE_POINTER(size);
    clhist_state state = {.size = sizeof state};
    TRY(clhist_histogram_export(histogram, &state));
    writer counter = {0};
    put_histogram(&counter, &histogram->shape, &state);
    *size = counter.size;
    if (!buffer)
        return CLHIST_OK;
    REQUIRE(capacity >= *size, "the buffer holds %ju bytes, but %ju are needed",
            (uintmax_t)capacity, (uintmax_t)*size);
    put_histogram(&(writer){buffer}, &histogram->shape, &state);
    return CLHIST_OK;
}

/* ---- Reading ---- */

typedef struct reader {
    const char *next;
    uint64_t left;
} reader;

static clhist_status take(reader *in, uint64_t count, uint64_t size, const void **found) {
    REQUIRE(size == 0 || count <= in->left / 8 * 8 / size, "the serialised histogram is cut short");
    *found = in->next;
    in->next += round_up(count * size, 8);
    in->left -= round_up(count * size, 8);
    return CLHIST_OK;
}

static clhist_status take_record(reader *in, void *record, size_t size) {
    const void *found;
    TRY(take(in, 1, size, &found));
    memcpy(record, found, size);
    return CLHIST_OK;
}

static clhist_status take_text(reader *in, text_size size, const char **text) {
    const void *found;
    TRY(take(in, size, 1, &found));
    *text = size ? found : NULL;
    REQUIRE(size == 0 || strnlen(*text, size) == size - 1,
            "a name in the serialised histogram is damaged");
    return CLHIST_OK;
}

static clhist_status take_axis(reader *in, clhist_axis_options *described) {
    axis_record record;
    TRY(take_record(in, &record, sizeof record));
    const void *edges = NULL;
    const char *name;
    TRY(take_text(in, record.name, &name));
    if (record.kind == CLHIST_AXIS_EDGES)
        TRY(take(in, MIN(record.bins, UINT64_MAX - 1) + 1, sizeof(double), &edges));
    clhist_axis_kind kind = (clhist_axis_kind)MIN(record.kind, INT32_MAX);
    *described = (clhist_axis_options){
        sizeof *described, {kind, record.bins, record.lo, record.hi, edges}, name};
    return CLHIST_OK;
}

static clhist_status take_labels(reader *in, clhist_labels *labels) {
    bool is_text = labels->type == CLHIST_LABELS_TEXT;
    labels->values.type = labels->type == CLHIST_LABELS_REAL ? CLHIST_F64 : CLHIST_I64;
    TRY(take(in, MIN(labels->count, UINT64_MAX - 1) + is_text, sizeof(scalar),
             &labels->values.data));
    if (!is_text)
        return CLHIST_OK;
    const uint64_t *offsets = labels->values.data;
    for (uint64_t i = 0; i < labels->count; i++)
        REQUIRE(offsets[i] <= offsets[i + 1], "the labels in the serialised histogram are damaged");
    const void *bytes;
    TRY(take(in, offsets[labels->count], 1, &bytes));
    labels->bytes = bytes;
    return CLHIST_OK;
}

static clhist_status take_time(reader *in, uint64_t bins, clhist_time_axis *time) {
    time_record record;
    TRY(take_record(in, &record, sizeof record));
    const void *edges = NULL;
    if (!record.step[0])
        TRY(take(in, MIN(bins, UINT64_MAX - 1) + 1, sizeof *time->edges, &edges));
    *time = (clhist_time_axis){record.tick, record.is_duration, record.start, record.stop,
                               .edges = edges};
    memcpy(time->step, record.step, sizeof time->step);
    /* Or a damaged limit could ask for gigabytes of edges. */
    clhist_axis_options described = {.axis = {CLHIST_AXIS_TIME, bins}, .time = *time};
    REQUIRE(axis_count_bins(&described) == (double)bins,
            "a time axis in the serialised histogram is damaged");
    return CLHIST_OK;
}

static clhist_status take_extras(reader *in, clhist_axis_options *described) {
    axis_extras extras;
    TRY(take_record(in, &extras, sizeof extras));
    TRY(take_text(in, extras.label, &described->label));
    described->flow = (clhist_flow)extras.flow;
    described->is_open = extras.is_open;
    described->category = (clhist_category_axis){
        {(clhist_label_type)extras.label_type, described->axis.bins}, extras.added, extras.grows};
    if (described->axis.kind == CLHIST_AXIS_CATEGORY)
        return take_labels(in, &described->category.labels);
    return described->axis.kind == CLHIST_AXIS_TIME
               ? take_time(in, described->axis.bins, &described->time)
               : CLHIST_OK;
}

static clhist_status take_state(reader *in, const header *head, clhist_state *state) {
    *state = (clhist_state){.size = sizeof *state,
                            .totals = head->totals,
                            .cells = head->cells,
                            .key_type = (clhist_type)head->key_type,
                            .accumulator_count = head->accumulator_count};
    TRY(take(in, state->cells, clhist_type_size(state->key_type), &state->keys));
    for (uint32_t a = 0; a < state->accumulator_count; a++) {
        accumulator_record record;
        TRY(take_record(in, &record, sizeof record));
        clhist_accumulator *each = &state->accumulators[a];
        each->type = (clhist_type)MIN(record.type, INT32_MAX);
        each->width = record.width;
        each->exponent = (int32_t)CLAMP(record.exponent, INT32_MIN, INT32_MAX);
        TRY(take_text(in, record.name, &each->name));
        TRY(take(in, state->cells, each->width * clhist_type_size(each->type), &each->data));
    }
    REQUIRE(in->left == 0, "other bytes follow the serialised histogram");
    return CLHIST_OK;
}

static clhist_status take_histogram(reader *in, clhist_context *context, clhist_histogram **made) {
    header head;
    REQUIRE(in->left >= sizeof MAGIC && memcmp(in->next, MAGIC, sizeof MAGIC) == 0,
            "the bytes are not a serialised histogram");
    TRY(take_record(in, &head, sizeof head));
    REQUIRE(head.version <= VERSION_WITH_EXTRAS,
            "the histogram was serialised by a later clhist than " CLHIST_VERSION);
    REQUIRE(head.rank <= CLHIST_MAX_RANK && head.accumulator_count <= CLHIST_MAX_ACCUMULATORS,
            "the header of the serialised histogram is damaged");
    clhist_axis_options axes[CLHIST_MAX_RANK];
    clhist_histogram_options options = {.size = sizeof options,
                                        .rank = head.rank,
                                        .axis_options = axes,
                                        .statistic = (clhist_statistic)head.statistic,
                                        .weighted = head.weighted,
                                        .variance = head.variance,
                                        .exact = head.exact,
                                        .flow = head.flow,
                                        .sparse = head.sparse};
    bool has_extras = head.version == VERSION_WITH_EXTRAS;
    uint64_t is_derived = 0;
    if (has_extras)
        TRY(take_record(in, &is_derived, sizeof is_derived));
    if (options.statistic == CLHIST_STATISTIC_PERCENTILE)
        TRY(take_record(in, &options.percentile, sizeof options.percentile));
    TRY(take_text(in, head.weight_name, &options.weight_name));
    TRY(take_text(in, head.value_name, &options.value_name));
    for (uint32_t a = 0; a < head.rank; a++) {
        TRY(take_axis(in, &axes[a]));
        if (has_extras)
            TRY(take_extras(in, &axes[a]));
    }
    clhist_state state;
    TRY(take_state(in, &head, &state));
    state.is_derived = is_derived;
    REQUIRE(options.sparse == (state.key_type != 0),
            "the header of the serialised histogram is damaged");
    TRY(clhist_histogram_create(context, &options, made));
    return clhist_histogram_import(*made, &state);
}

clhist_status clhist_histogram_deserialize(clhist_context *context, const void *bytes,
                                           uint64_t size, clhist_histogram **histogram) {
    REQUIRE_POINTER(histogram);
    *histogram = NULL;
    REQUIRE_POINTER(bytes);
    void *aligned = NULL;
    if ((uintptr_t)bytes % 8) {
        aligned = malloc(size + 1);
        if (!aligned)
            return OUT_OF_MEMORY("a copy of the serialised histogram");
        bytes = memcpy(aligned, bytes, size);
    }
    clhist_status status = take_histogram(&(reader){bytes, size}, context, histogram);
    free(aligned);
    return histogram_keep_if_ok(histogram, status);
}
