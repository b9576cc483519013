#include "core/axes/labels.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/key_sort.h"
#include "core/util.h"

enum {
    FEWEST_TO_MISS_CACHE = 1 << 14
};

/* The bits of an entry in `places` that hold 1 + the number of its label. */
static const uint32_t NUMBER_MASK = 2 * CLHIST_MAX_LABELS - 1;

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
    return strlen(held) == wanted->length && memcmp(held, wanted->text, wanted->length) == 0;
}

static uint32_t first_place(const label_set *set, scalar word) {
    return (uint32_t)(scramble(word.u64) >> 32) & (2 * set->capacity - 1);
}

/* The spare bits hold more of the hash, so that most other labels are passed without being read. */
static uint32_t entry_of(scalar word, uint32_t number) {
    return ((uint32_t)(scramble(word.u64) >> 32) & ~NUMBER_MASK) | (number + 1);
}

/* Where the label is, or the free place where it would be. With no label, always the free one. */
static uint32_t *place_of(const label_set *set, scalar word, const label *wanted) {
    uint32_t last = 2 * set->capacity - 1;
    uint32_t entry = entry_of(word, 0);
    for (uint32_t at = first_place(set, word);; at = (at + 1) & last) {
        uint32_t held = set->places[at] & NUMBER_MASK;
        if (!held || (wanted && (set->places[at] ^ entry) <= NUMBER_MASK &&
                      set->words[held - 1].u64 == word.u64 &&
                      (!wanted->text || has_text(set->texts[held - 1], wanted))))
            return &set->places[at];
    }
}

uint32_t labels_find(const label_set *set, const label *wanted) {
    scalar word;
    if (set->count == 0 || !word_of(set->type, wanted, &word))
        return NO_LABEL;
    return (*place_of(set, word, wanted) & NUMBER_MASK) - 1;
}

void labels_expect(const label_set *set, const label *wanted) {
    scalar word;
    if (set->count >= FEWEST_TO_MISS_CACHE && wanted->type && word_of(set->type, wanted, &word))
        __builtin_prefetch(&set->places[first_place(set, word)]);
}

static void fill_places(label_set *set) {
    memset(set->places, 0, 2 * (size_t)set->capacity * sizeof *set->places);
    for (uint32_t i = 0; i < set->count; i++) {
        __builtin_prefetch(
            &set->places[first_place(set, set->words[MIN(i + LABELS_AHEAD, set->count - 1)])]);
        *place_of(set, set->words[i], NULL) = entry_of(set->words[i], i);
    }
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
    uint32_t *places = malloc(2 * capacity * sizeof *places);
    if (!places)
        return OUT_OF_MEMORY("an axis's labels");
    prefer_large_pages(places, 2 * capacity * sizeof *places);
    prefer_large_pages(words, capacity * sizeof *words);
    free(set->places);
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
    *place_of(set, word, NULL) = entry_of(word, *number);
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

static clhist_type number_type(const label_set *set) {
    return set->type == CLHIST_LABELS_REAL ? CLHIST_F64 : CLHIST_I64;
}

static size_t common_prefix(char *const *texts, uint32_t count) {
    size_t length = strlen(texts[0]);
    for (uint32_t i = 1; i < count; i++)
        while (strncmp(texts[0], texts[i], length) != 0)
            length--;
    return length;
}

/* It orders texts by their first eight bytes. */
static uint64_t key_of_text(const char *text) {
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof key; i++, text += *text != 0)
        key = key << 8 | (uint8_t)*text;
    return key;
}

static int compare_texts(const void *first, const void *second, void *texts) {
    return strcmp(((char **)texts)[((const keyed_index *)first)->index],
                  ((char **)texts)[((const keyed_index *)second)->index]);
}

/* Those that were not given, of which there are some. NULL if memory is short. */
static keyed_index *sort_added(const label_set *set) {
    uint32_t count = set->count - set->given;
    char **texts = set->texts + set->given;
    uint64_t *keys = calloc(count, sizeof *keys);
    size_t shared = texts[0] ? common_prefix(texts, count) : 0;
    for (uint32_t i = 0; keys && i < count; i++)
        keys[i] = texts[i] ? key_of_text(texts[i] + shared)
                           : key_of_scalar(set->words[set->given + i], number_type(set));
    keyed_index *order = keys ? sort_keys(keys, count) : NULL;
    free(keys);
    for (uint32_t first = 0, end = 1; order && first < count; first = end++) {
        while (end < count && order[end].key == order[first].key)
            end++;
        qsort_r(order + first, end - first, sizeof *order, compare_texts, texts);
    }
    return order;
}

clhist_status labels_sorted_numbers(const label_set *set, uint32_t **numbers) {
    keyed_index *order = sort_added(set);
    *numbers = order ? malloc(set->count * sizeof **numbers) : NULL;
    for (uint32_t i = 0; *numbers && i < set->count; i++)
        (*numbers)[i < set->given ? i : set->given + order[i - set->given].index] = i;
    free(order);
    return *numbers ? CLHIST_OK : OUT_OF_MEMORY("sorting labels");
}

static void move_items(void *items, size_t size, const uint32_t *numbers, uint32_t count,
                       void *spare) {
    for (uint32_t i = 0; i < count; i++)
        memcpy((char *)spare + numbers[i] * size, (char *)items + i * size, size);
    memcpy(items, spare, count * size);
}

/* The hash table lends its room, since it must be made again anyway. */
void labels_renumber(label_set *set, const uint32_t *numbers) {
    move_items((void *)set->texts, sizeof *set->texts, numbers, set->count, set->places);
    move_items(set->words, sizeof *set->words, numbers, set->count, set->places);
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
