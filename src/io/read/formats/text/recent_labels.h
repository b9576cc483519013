/* The codes of the short texts that a chunk has had lately. Most columns of text have few values,
 * and one that is found here need not be trimmed, checked or hashed again. */
#ifndef IO_READ_FORMATS_TEXT_RECENT_LABELS_H
#define IO_READ_FORMATS_TEXT_RECENT_LABELS_H

#include "io/read/formats/text/rows.h"

#include <string.h>

enum {
    RECENT_BITS = 9,
    RECENT_WORDS = 3
};

typedef struct recent_label {
    uint64_t words[RECENT_WORDS]; /* the text, and then zeros */
    uint32_t tag;                 /* its size and its column; 0 in an empty place */
    uint32_t code;
} recent_label;

/* Zero it to start. */
typedef struct recent_labels {
    recent_label places[1 << RECENT_BITS];
} recent_labels;

/* False if the text is empty or too long. It reads on into the padding of the rows. */
static inline bool recent_label_of(field text, size_t column, recent_label *made) {
    static const unsigned char masks[2 * sizeof made->words] = {
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255,
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    size_t size = (size_t)(text.end - text.start);
    if (size == 0 || size > sizeof made->words)
        return false;
    for (size_t i = 0; i < RECENT_WORDS; i++) {
        uint64_t word, mask;
        memcpy(&word, text.start + i * sizeof word, sizeof word);
        memcpy(&mask, masks + sizeof made->words - size + i * sizeof mask, sizeof mask);
        made->words[i] = word & mask;
    }
    made->tag = (uint32_t)(column << 8 | size);
    return true;
}

static inline recent_label *recent_place(recent_labels *recent, const recent_label *label) {
    uint64_t mixed = (label->words[0] + label->tag) * UINT64_C(0x9E3779B97F4A7C15) +
                     (label->words[1] + 3 * label->words[2]) * UINT64_C(0xC2B2AE3D27D4EB4F);
    return &recent->places[mixed >> (64 - RECENT_BITS)];
}

static inline bool recent_find(recent_labels *recent, field text, size_t column, uint32_t *code) {
    recent_label wanted;
    if (!recent_label_of(text, column, &wanted))
        return false;
    const recent_label *held = recent_place(recent, &wanted);
    uint64_t differences = held->tag ^ wanted.tag;
    for (size_t i = 0; i < RECENT_WORDS; i++)
        differences |= held->words[i] ^ wanted.words[i];
    *code = held->code;
    return differences == 0;
}

static inline void recent_add(recent_labels *recent, field text, size_t column, uint32_t code) {
    recent_label added = {.code = code};
    if (recent_label_of(text, column, &added))
        *recent_place(recent, &added) = added;
}

#endif
