/* A file of one or more binary arrays. Each format describes its arrays as a .npy header would. */
#ifndef IO_INPUT_ARRAY_CONTAINER_H
#define IO_INPUT_ARRAY_CONTAINER_H

#include "io/input/array/window.h"
#include "io/input/input.h"
#include "io/input/npy_header.h"
#include "io/input/source.h"

typedef struct stored_array {
    char *name;        /* NULL in a format that has only one */
    npy_header layout; /* `data_offset` is where its elements start in `descriptor` */
    bool open_ended;   /* the first extent is known only once it has all been read */
    char *problem;     /* the message for an array that cannot be read, which has no layout */
    int descriptor;    /* of a file that holds the elements as they are, or -1 */
    bool owns_descriptor;
    uint64_t index; /* these two are the format's own */
    void *handle;
} stored_array;

typedef struct container container;

typedef struct array_format {
    bool has_datasets;
    bool reads_anywhere; /* else read() is given each `first` in order, from 0 */

    /* Adds the arrays that --dataset chooses. */
    bool (*list)(container *file, failure *error);

    /* For an array with no descriptor. Gives fewer bytes than `size` only at the end. */
    bool (*read)(container *file, stored_array *array, uint64_t first, void *elements, size_t size,
                 size_t *got, failure *error);

    /* Frees `state` and the handles. May be NULL. */
    void (*close)(container *file);
} array_format;

extern const array_format npy_format, raw_format, npz_format, hdf5_format;

struct container {
    const array_format *format;
    const input_options *options;
    source *stream;
    const char *name;
    void *state; /* the format's own */
    size_t count;
    stored_array *arrays;
    buffer array_memory;
    size_t field_count; /* in all of them */
};

/* The stream stays the caller's. Close the container even after a failure. */
bool container_open(container *file, const array_format *format, source *stream,
                    const input_options *options, failure *error);
void container_close(container *file);

/* Whether its elements can be fetched in any order. */
bool container_can_seek(const container *file, const stored_array *array);

/* Makes that so, by a copy in a temporary file if need be. Not for an open-ended array. */
bool container_make_seekable(container *file, stored_array *array, failure *error);

/* Shows `*count` elements. The count is cut down where an open-ended array stops. */
bool container_fetch(container *file, stored_array *array, uint64_t first, uint64_t *count,
                     window *view, failure *error);

/* After an array's last element: checks that nothing follows, and any checksum. */
bool container_finish(container *file, stored_array *array, failure *error);

/* For formats: adds an array with a copy of the name, and takes over the layout even after a
 * failure. It is the last of `arrays`. */
bool container_add(container *file, const char *name, npy_header *layout, failure *error);
bool container_add_unreadable(container *file, const char *name, const char *problem,
                              failure *error);

/* For formats: the file's one array, which is the rest of its stream. */
bool container_add_stream(container *file, npy_header *layout, bool open_ended, failure *error);
bool container_read_stream(container *file, stored_array *array, uint64_t first, void *elements,
                           size_t size, size_t *got, failure *error);

/* For formats: whether so many bytes are just what the layout calls for. */
bool container_check_size(const char *name, const npy_header *layout, uint64_t size,
                          failure *error);

#endif
