#include "io/read/values/labels.h"

#include "io/read/bounds.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t word) {
    __extension__ unsigned __int128 product =
        (unsigned __int128)(hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Seeded by the set's address, so that no file can be made whose labels always collide. */
static uint64_t hash_of(const label_set *labels, const char *text, size_t size) {
    uint64_t hash = (uintptr_t)labels + size, word;
    for (; size >= sizeof word; text += sizeof word, size -= sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | (unsigned char)*text++;
    return mix(hash, word);
}

/* The label's slot, or the free one where it belongs. */
static uint32_t *find_slot(const label_set *labels, const char *text, size_t size) {
    for (size_t index = hash_of(labels, text, size);; index++) {
        uint32_t *slot = &labels->slots[index & (labels->slot_count - 1)];
        if (!*slot || (labels_size(labels, *slot - 1) == size &&
                       memcmp(labels_text(labels, *slot - 1), text, size) == 0))
            return slot;
    }
}

static bool grow_table(label_set *labels, failure *error) {
    size_t count = labels->slot_count ? 2 * labels->slot_count : 256;
    uint32_t *slots = calloc(count, sizeof *slots);
    if (!slots)
        return fail_memory(error);
    free(labels->slots);
    labels->slots = slots;
    labels->slot_count = count;
    for (uint32_t code = 0; code < labels->count; code++)
        *find_slot(labels, labels_text(labels, code), labels_size(labels, code)) = code + 1;
    return true;
}

static bool append(label_set *labels, const char *text, size_t size, failure *error) {
    if (!buffer_reserve(&labels->starts, labels->count + (size_t)2, sizeof(uint64_t), error))
        return false;
    uint64_t *starts = labels->starts.data, start = labels->count ? starts[labels->count] : 0;
    if (labels->count == MAX_LABELS || start + size > MAX_LABELS_SIZE)
        return fail_input(error, "its different texts are past the limit of %d, or of %d GiB",
                          MAX_LABELS, MAX_LABELS_SIZE >> 30);
    if (!buffer_reserve(&labels->text, start + size, 1, error))
        return false;
    memcpy((char *)labels->text.data + start, text, size);
    starts[labels->count] = start;
    starts[++labels->count] = start + size;
    return true;
}

bool labels_find(label_set *labels, const char *text, size_t size, uint32_t *code, failure *error) {
    if (labels->count >= labels->slot_count / 2 && !grow_table(labels, error))
        return false;
    uint32_t *slot = find_slot(labels, text, size);
    if (!*slot) {
        if (!append(labels, text, size, error))
            return false;
        *slot = labels->count;
    }
    *code = *slot - 1;
    return true;
}

clhist_labels labels_dictionary(const label_set *labels) {
    static const uint64_t no_starts[] = {0};
    return (clhist_labels){
        CLHIST_LABELS_TEXT, labels->count, .bytes = labels->count ? labels->text.data : "",
        .values = {labels->count ? labels->starts.data : no_starts, CLHIST_U64, 0}};
}

void labels_clear(label_set *labels) {
    if (labels->count > 0)
        memset(labels->slots, 0, labels->slot_count * sizeof *labels->slots);
    labels->count = 0;
}

void labels_free(label_set *labels) {
    free(labels->text.data);
    free(labels->starts.data);
    free(labels->slots);
}
