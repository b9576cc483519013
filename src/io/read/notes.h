/* What the user should know about input that was read all the same. */
#ifndef IO_READ_NOTES_H
#define IO_READ_NOTES_H

#include "io/error.h"

typedef enum note_kind {
    NOTE_SHORT_ROWS,
    NOTE_HEADER_ASSUMED,
    WARNING_DOTS_MAY_GROUP, /* from here on, the result may not be what was meant */
    WARNING_PARTLY_NUMERIC,
    WARNING_HEADER_REPEATED,
    NOTE_KINDS
} note_kind;

/* One of each kind at most, which is set as a failure with STATUS_DONE. Zero it to start. */
typedef struct note_list {
    failure items[NOTE_KINDS];
} note_list;

static inline bool notes_have(const note_list *notes, note_kind kind) {
    return notes->items[kind].message[0] != '\0';
}

#endif
