/* A file of one or more binary arrays. */
#ifndef IO_READ_ARRAYS_ARRAY_FILE_H
#define IO_READ_ARRAYS_ARRAY_FILE_H

#include "io/bytes/file_view.h"
#include "io/bytes/stream.h"
#include "io/read/arrays/meaning.h"
#include "io/read/arrays/slab.h"
#include "io/read/options.h"

typedef struct stored_array {
    char *name;          /* NULL in a format that has only one */
    array_layout layout; /* `data_offset` is where its elements start in `descriptor` */
    array_meaning meaning;
    slab unpacked;   /* for the format to plan */
    bool is_image;   /* it is one column, whatever its shape */
    bool open_ended; /* the first extent is known only once it has all been read */
    char *problem;   /* the message for an array that cannot be read, which has no layout */
    int descriptor;  /* of a file that holds the elements as they are, or -1 */
    bool owns_descriptor;
    uint64_t index; /* these two are the format's own */
    void *handle;
} stored_array;

typedef struct array_file array_file;

typedef struct array_methods {
    bool reads_anywhere; /* else read() is given each `first` in order, from 0 */

    /* Adds the arrays that the options choose. */
    bool (*list)(array_file *file, failure *error);

    /* For an array with no descriptor. Gives fewer bytes than `size` only at the end. */
    bool (*read)(array_file *file, stored_array *array, uint64_t first, void *elements, size_t size,
                 size_t *got, failure *error);

    /* Frees `state` and the handles. May be NULL. */
    void (*close)(array_file *file);
} array_methods;

struct array_file {
    const array_methods *methods;
    const array_options *options;
    byte_stream *stream;
    const char *name;
    void *state; /* the format's own */
    size_t count;
    stored_array *arrays;
    buffer array_memory;
    size_t field_count; /* in all of them */
};

/* The stream stays the caller's. Close the file even after a failure. */
bool array_file_open(array_file *file, const array_methods *methods, byte_stream *stream,
                     const array_options *options, failure *error);
void array_file_close(array_file *file);

/* Whether its elements can be fetched in any order. */
bool array_file_can_seek(const array_file *file, const stored_array *array);

/* Makes that so, by a copy in a temporary file if need be. Not for an open-ended array. */
bool array_file_make_seekable(array_file *file, stored_array *array, failure *error);

/* Shows `*count` elements. The count is cut down where an open-ended array stops. */
bool array_file_fetch(array_file *file, stored_array *array, uint64_t first, uint64_t *count,
                      file_view *view, failure *error);

/* After an array's last element: checks that nothing follows, and any checksum. */
bool array_file_finish(array_file *file, stored_array *array, failure *error);

/* For formats: adds an array with a copy of the name, and takes over the layout even after a
 * failure. It is the last of `arrays`. */
bool array_file_add(array_file *file, const char *name, array_layout *layout, failure *error);
bool array_file_add_unreadable(array_file *file, const char *name, const char *problem,
                               failure *error);

/* For formats: the file's one array, which is the rest of its stream. */
bool array_file_add_stream(array_file *file, array_layout *layout, bool open_ended, failure *error);
bool array_file_read_stream(array_file *file, stored_array *array, uint64_t first, void *elements,
                            size_t size, size_t *got, failure *error);

/* For formats: whether so many bytes are just what the layout calls for. */
bool array_file_check_size(const char *name, const array_layout *layout, uint64_t size,
                           failure *error);

#endif
