/* What the reader and the plug-in on Arrow C++ share. The plug-in is a library of its own, so that
 * the command needs neither Arrow nor the C++ run-time library until it meets such a file. */
#ifndef IO_READ_FORMATS_ARROW_PLUGIN_H
#define IO_READ_FORMATS_ARROW_PLUGIN_H

#include <clhist.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Its number changes whenever this header does. */
#define ARROW_PLUGIN clhist_arrow_plugin_2

enum {
    ARROW_MESSAGE_SIZE = 512
};

typedef enum arrow_container {
    CONTAINER_PARQUET,
    CONTAINER_IPC_FILE,
    CONTAINER_IPC_STREAM
} arrow_container;

typedef enum arrow_kind {
    ARROW_NUMBERS,
    ARROW_STRINGS,
    ARROW_TIMES,
    ARROW_DURATIONS,
    ARROW_NULLS, /* of no type */
    ARROW_OTHER
} arrow_kind;

/* A column, or a field within structs. */
typedef struct arrow_field {
    const char *name; /* such as "a.b" */
    const char *type_name;
    arrow_kind kind;
    int64_t unit;                /* the nanoseconds that times and durations count */
    const char *const *examples; /* its first strings, in JSON */
    size_t example_count;
} arrow_field;

typedef struct arrow_outline {
    const arrow_field *fields;
    size_t field_count;
    uint64_t groups; /* of rows, each of which can be read by itself */
    uint64_t rows;   /* 0 if there is no telling */
} arrow_outline;

typedef struct arrow_column {
    clhist_column samples; /* packed; for strings, CLHIST_I32 codes that mean nothing if absent */
    const uint8_t *absent; /* 0 or 1 for each row, or NULL */
    uint64_t string_count; /* string i is the `bytes` from offsets[i] to offsets[i + 1] */
    const int64_t *offsets;
    const char *bytes;
    bool has_lost_digits; /* whole numbers were rounded, since no 64-bit type holds them all */
} arrow_column;

typedef struct arrow_batch {
    uint64_t rows;               /* 0 at the end */
    const arrow_column *columns; /* one for each chosen field */
} arrow_batch;

/* What a scan reads: of a file, every `step`th group from `first` to before `end`. */
typedef struct arrow_choice {
    const size_t *fields;
    size_t field_count;
    const bool *wants_strings, *wants_digits; /* for each, where JSON leaves the type open */
    bool takes_nested; /* in JSON, a list or an object in place of a value is "{...}" */
    uint64_t first, end, step;
} arrow_choice;

typedef struct arrow_source arrow_source;
typedef struct arrow_scan arrow_scan;

/* A function that returns false or NULL has written a message. The scans of one source may be used
 * by different threads, and end before it does. What a function gives is valid until its source or
 * scan is next used. Closing or ending NULL does nothing. */
typedef struct arrow_plugin {
    arrow_source *(*open_file)(arrow_container container, int descriptor, char *message);
    arrow_source *(*open_lines)(const char *first_lines, size_t size, char *message); /* of JSON */
    arrow_outline (*outline)(const arrow_source *source);
    void (*close)(arrow_source *source);

    arrow_scan *(*start)(arrow_source *source, const arrow_choice *choice, char *message);

    /* For JSON, the batch is of these whole lines, which must last as long. Else they are NULL. A
     * field whose type changes within them comes as strings. */
    bool (*next)(arrow_scan *scan, const char *lines, size_t size, arrow_batch *batch,
                 char *message);
    void (*end)(arrow_scan *scan);
} arrow_plugin;

#ifdef __cplusplus
}
#endif

#endif
