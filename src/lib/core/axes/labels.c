#include "core/axes/labels.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/util.h"

/* ---- As callers give them ---- */

const char *label_type_name(clhist_label_type type) {
    static const char *const names[] = {"nothing", "text", "integers", "bools", "real numbers"};
    return names[type];
}

clhist_status labels_check(const clhist_labels *given) {
    REQUIRE((unsigned)given->type <= CLHIST_LABELS_REAL && (given->type || !given->count),
            "%d is not a type of label", (int)given->type);
    bool is_text = given->type == CLHIST_LABELS_TEXT;
    if (given->count == 0 || (is_text && given->strings && !given->values.type))
        return CLHIST_OK;
    REQUIRE(given->values.data && clhist_type_size(given->values.type), "the labels have no %s",
            is_text ? "`strings`, and no offsets in `values`" : "`values`");
    REQUIRE(!is_text || given->strings || given->bytes, "the labels have no `strings` or `bytes`");
    REQUIRE(!is_text || !type_is_float(given->values.type),
            "the lengths or offsets of labels are integers");
    return CLHIST_OK;
}

static void load_values(const clhist_column *values, uint64_t first, uint64_t count, scalar *into) {
    int64_t stride = values->stride ? values->stride : (int64_t)clhist_type_size(values->type);
    scalars_load((const char *)values->data + (int64_t)first * stride, stride, count, values->type,
                 into);
}

label label_of_number(scalar number, clhist_type type) {
    clhist_label_type kind = type == CLHIST_BOOL ? CLHIST_LABELS_BOOL : CLHIST_LABELS_INTEGER;
    if (type_is_float(type))
        kind = isnan(number.f64) ? 0 : CLHIST_LABELS_REAL;
    return (label){.type = kind, .number = number, .number_type = type_widened(type)};
}

clhist_status label_at(const clhist_labels *given, uint64_t index, label *found) {
    scalar values[2];
    if (given->type != CLHIST_LABELS_TEXT) {
        load_values(&given->values, index, 1, values);
        *found = label_of_number(values[0], given->values.type);
        found->type = found->type ? given->type : 0;
    } else if (given->strings) {
        const char *text = given->strings[index];
        if (given->values.type)
            load_values(&given->values, index, 1, values);
        else
            values[0].u64 = text ? strlen(text) : 0;
        *found = text ? (label){given->type, text, values[0].u64} : (label){0};
    } else {
        load_values(&given->values, index, 2, values);
        REQUIRE(values[0].i64 >= 0 && values[0].i64 <= values[1].i64,
                "the offsets of label %" PRIu64 " are negative or run backwards", index);
        *found = (label){given->type, given->bytes + values[0].i64, values[1].u64 - values[0].u64};
    }
    return CLHIST_OK;
}

/* ---- Finding and adding ---- */

clhist_status labels_check_type(const label_set *set, clhist_label_type type) {
    REQUIRE(!set->type || (set->type == CLHIST_LABELS_TEXT) == (type == CLHIST_LABELS_TEXT),
            "the labels of the axis are %s, but it was given %s", label_type_name(set->type),
            label_type_name(type));
    return CLHIST_OK;
}

static uint64_t scramble(uint64_t word) {
    word = (word ^ word >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return (word ^ word >> 29) * UINT64_C(0x9e3779b97f4a7c15);
}

static uint64_t hash_text(const char *text, uint64_t length) {
    uint64_t hash = length;
    uint64_t word;
    for (; length >= sizeof word; length -= sizeof word, text += sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = scramble(hash) ^ word;
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | (uint8_t)text[length - 1];
    return scramble(hash) ^ word;
}

/* False if no label of that type equals this one. */
static bool word_of(clhist_label_type type, const label *given, scalar *word) {
    if (type == CLHIST_LABELS_TEXT) {
        word->u64 = hash_text(given->text, MIN(given->length, CLHIST_MAX_LABEL_BYTES));
        return given->length <= CLHIST_MAX_LABEL_BYTES;
    }
    bool is_real = type == CLHIST_LABELS_REAL;
    if (!scalar_convert(given->number, given->number_type, is_real ? CLHIST_F64 : CLHIST_I64, word))
        return false;
    if (is_real)
        word->f64 += 0.0;
    return type != CLHIST_LABELS_BOOL || word->u64 <= 1;
}

static bool has_text(const char *held, const label *wanted) {
    return !wanted->text ||
           (strlen(held) == wanted->length && memcmp(held, wanted->text, wanted->length) == 0);
}

/* Where the label is, or the free place where it would be. With no label, always the free one. */
static uint32_t *place_of(const label_set *set, scalar word, const label *wanted) {
    uint32_t last = 2 * set->capacity - 1;
    for (uint32_t at = (uint32_t)(scramble(word.u64) >> 32) & last;; at = (at + 1) & last) {
        uint32_t held = set->places[at];
        if (!held || (wanted && set->words[held - 1].u64 == word.u64 &&
                      has_text(set->texts[held - 1], wanted)))
            return &set->places[at];
    }
}

uint32_t labels_find(const label_set *set, const label *wanted) {
    scalar word;
    if (set->count == 0 || !word_of(set->type, wanted, &word))
        return NO_LABEL;
    return *place_of(set, word, wanted) - 1;
}

static void fill_places(label_set *set) {
    memset(set->places, 0, 2 * (size_t)set->capacity * sizeof *set->places);
    for (uint32_t i = 0; i < set->count; i++)
        *place_of(set, set->words[i], NULL) = i + 1;
}

static clhist_status double_capacity(label_set *set) {
    size_t capacity = MAX(2 * set->capacity, 8);
    char **texts = realloc(set->texts, capacity * sizeof *texts);
    if (!texts)
        return OUT_OF_MEMORY("an axis's labels");
    set->texts = texts;
    scalar *words = realloc(set->words, capacity * sizeof *words);
    if (!words)
        return OUT_OF_MEMORY("an axis's labels");
    set->words = words;
    uint32_t *places = realloc(set->places, 2 * capacity * sizeof *places);
    if (!places)
        return OUT_OF_MEMORY("an axis's labels");
    set->places = places;
    set->capacity = (uint32_t)capacity;
    fill_places(set);
    return CLHIST_OK;
}

static clhist_status check_limits_with(const label_set *set, const label *added) {
    if (set->count == CLHIST_MAX_LABELS)
        return FAIL(CLHIST_ERROR_TOO_LARGE, "one axis may have at most %" PRIu64 " labels",
                    CLHIST_MAX_LABELS);
    REQUIRE(added->length <= CLHIST_MAX_LABEL_BYTES,
            "a label of %" PRIu64 " bytes is longer than the %d that one may have", added->length,
            CLHIST_MAX_LABEL_BYTES);
    if (set->text_bytes + added->length > CLHIST_MAX_TEXT_BYTES)
        return FAIL(CLHIST_ERROR_TOO_LARGE,
                    "the labels of one axis may have at most 1 GiB of text");
    REQUIRE(!added->text || !memchr(added->text, 0, added->length), "a label has a NUL in it");
    return CLHIST_OK;
}

clhist_status labels_find_or_add(label_set *set, const label *wanted, uint32_t *number) {
    *number = labels_find(set, wanted);
    if (*number != NO_LABEL)
        return CLHIST_OK;
    TRY(check_limits_with(set, wanted));
    clhist_label_type type = set->type ? set->type : wanted->type;
    scalar word;
    REQUIRE(word_of(type, wanted, &word),
            "the labels of the axis are %s%s, which cannot hold %.17g exactly",
            type == CLHIST_LABELS_INTEGER ? "signed 64-bit " : "", label_type_name(type),
            scalar_to_double(wanted->number, wanted->number_type));
    if (set->count == set->capacity)
        TRY(double_capacity(set));
    char *text = NULL;
    if (wanted->text) {
        text = calloc(wanted->length + 1, 1);
        if (!text)
            return OUT_OF_MEMORY("a label");
        memcpy(text, wanted->text, wanted->length);
    }
    set->type = type;
    set->text_bytes += wanted->length;
    set->texts[set->count] = text;
    set->words[set->count] = word;
    *number = set->count++;
    *place_of(set, word, NULL) = set->count;
    return CLHIST_OK;
}

void labels_truncate(label_set *set, uint32_t count) {
    if (count == set->count)
        return;
    while (set->count > count) {
        char *text = set->texts[--set->count];
        set->text_bytes -= text ? strlen(text) : 0;
        free(text);
    }
    fill_places(set);
}

/* ---- Sorting ---- */

typedef struct sorted_label {
    const char *text;
    uint64_t key;
    uint32_t number;
} sorted_label;

static int compare_labels(const void *first, const void *second) {
    const sorted_label *a = first;
    const sorted_label *b = second;
    return a->text ? strcmp(a->text, b->text) : (a->key > b->key) - (a->key < b->key);
}

static clhist_type number_type(const label_set *set) {
    return set->type == CLHIST_LABELS_REAL ? CLHIST_F64 : CLHIST_I64;
}

clhist_status labels_sorted_numbers(const label_set *set, uint32_t **numbers) {
    sorted_label *order = calloc((size_t)set->count + 1, sizeof *order);
    *numbers = order ? calloc((size_t)set->count + 1, sizeof **numbers) : NULL;
    if (*numbers) {
        for (uint32_t i = 0; i < set->count; i++)
            order[i] =
                (sorted_label){set->texts[i], key_of_scalar(set->words[i], number_type(set)), i};
        qsort(order + set->given, set->count - set->given, sizeof *order, compare_labels);
        for (uint32_t i = 0; i < set->count; i++)
            (*numbers)[order[i].number] = i;
    }
    free(order);
    return *numbers ? CLHIST_OK : OUT_OF_MEMORY("sorting labels");
}

void labels_renumber(label_set *set, uint32_t *numbers) {
    for (uint32_t i = 0; i < set->count; i++)
        for (uint32_t to = numbers[i]; to != i; to = numbers[i]) {
            SWAP(set->texts[i], set->texts[to]);
            SWAP(set->words[i], set->words[to]);
            SWAP(numbers[i], numbers[to]);
        }
    if (set->count)
        fill_places(set);
}

clhist_labels labels_describe(const label_set *set) {
    if (set->type == CLHIST_LABELS_TEXT)
        return (clhist_labels){set->type, set->count, (const char *const *)set->texts};
    return (clhist_labels){set->type, set->count, .values = {set->words, number_type(set)}};
}

void labels_free(label_set *set) {
    for (uint32_t i = 0; i < set->count; i++)
        free(set->texts[i]);
    free(set->texts);
    free(set->words);
    free(set->places);
}
