/* The arrays of an .npz file, each read whole once its header has been checked. */
#ifndef IO_SAVED_NPZ_ARCHIVE_H
#define IO_SAVED_NPZ_ARCHIVE_H

#include "io/saved/loader.h"

#include <stdio.h>

#define MAX_DEFLATE_RATIO 1032
#define ANY_COUNT UINT64_MAX

typedef struct npz_reader {
    result_loader *loader;
    struct zip *archive;
    uint64_t archive_size;
} npz_reader;

/* What an array must be, and then what it was. */
typedef struct member {
    const char *name;
    const char *kinds; /* NumPy's letters for the types allowed */
    uint64_t size;     /* bytes in an element; 0 allows any */
    uint64_t elements; /* ANY_COUNT allows any */
    bool holds_labels; /* so it may be longer than an array of names */
    char kind;
    uint64_t last_extent;
    void *data; /* lasts until the reading ends */
} member;

/* Set the loader first. After a failure there is nothing to close. */
bool archive_open(FILE *stream, npz_reader *reader);
void archive_close(npz_reader *reader);

bool archive_has(const npz_reader *reader, const char *name);
bool archive_read(npz_reader *reader, member *array);

/* Gives each element of an array of text as UTF-8 that lasts until the reading ends. */
bool archive_decode_texts(npz_reader *reader, const member *array, const char **texts);

#endif
