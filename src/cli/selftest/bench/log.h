/* The benchmark's measurements, in memory and in a CSV file that grows a row at a time. */
#ifndef CLI_SELFTEST_BENCH_LOG_H
#define CLI_SELFTEST_BENCH_LOG_H

#include "io/error.h"

#include <limits.h>

/* The columns of the file. Those before FIELD_DEVICE name a case, and those before FIELD_STATUS a
 * measurement. */
typedef enum field {
    FIELD_WORK,
    FIELD_TYPE,
    FIELD_DIMS,
    FIELD_ROWS,
    FIELD_SHAPE,
    FIELD_LAYOUT,
    FIELD_STRIDES,
    FIELD_AXIS,
    FIELD_BINS,
    FIELD_EDGES,
    FIELD_WEIGHTING,
    FIELD_DISTRIBUTION,
    FIELD_SEED,
    FIELD_THREADS,
    FIELD_DEVICE,
    FIELD_SAMPLES,
    FIELD_METHOD,
    FIELD_STATUS,
    FIELD_DEVICE_USED,
    FIELD_METHOD_USED,
    FIELD_TRIALS,
    FIELD_MEDIAN,
    FIELD_MEAN,
    FIELD_MIN,
    FIELD_MAX,
    FIELD_STD,
    FIELD_TOTAL,
    FIELD_SAMPLE_RATE,
    FIELD_BYTE_RATE,
    FIELD_SPEEDUP,
    FIELD_BUILD,
    FIELD_UPLOAD,
    FIELD_KERNEL,
    FIELD_DOWNLOAD,
    FIELD_NOTE,
    FIELD_COUNT
} field;

enum {
    FIELD_SIZE = 512
};

/* A row while it is being made. */
typedef struct record_fields {
    char text[FIELD_COUNT][FIELD_SIZE];
} record_fields;

typedef struct record {
    const char *text[FIELD_COUNT];
    char storage[];
} record;

typedef struct record_list {
    record **items;
    size_t count, capacity;
} record_list;

/* Zeroed, it keeps records in memory only. */
typedef struct bench_log {
    record_list records;
    bool has_file;
    int descriptor;
    char path[PATH_MAX];
} bench_log;

/* Reads what FOLDER/bench.csv holds, drops a last row that was cut short, and keeps the file for
 * this process. Close the log after a failure too. */
bool bench_log_open(bench_log *log, const char *folder, failure *error);
void bench_log_close(bench_log *log);

/* The record of the measurement that the fields name, or NULL. */
record *bench_log_find(const bench_log *log, const record_fields *fields);

/* Writes the row before it returns. The record lasts as long as the log. */
bool bench_log_add(bench_log *log, const record_fields *fields, record **added, failure *error);

void record_set(record_fields *fields, field column, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool record_is(const record *row, field column, const char *text);

/* NaN if the field is not a number. */
double record_number(const record *row, field column);

/* Whether the fields before `end` are equal. */
bool records_match(const record *first, const record *second, field end);

bool record_list_add(record_list *list, record *row, failure *error);

#endif
