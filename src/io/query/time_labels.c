#include "io/query/time_labels.h"

#include "io/times.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    TEXT_SIZE = 64
};

/* A label depends on its own time alone, so that results merge, and it sorts as that time does. */
static size_t write_label(int64_t ticks, const column_reading *as, char text[TEXT_SIZE]) {
    bool is_duration = as->content == COLUMN_DURATIONS, is_negative = is_duration && ticks < 0;
    nanoseconds time = (nanoseconds)(is_negative ? -ticks : ticks) * as->tick;
    int64_t fraction = (int64_t)((time % SECOND + SECOND) % SECOND);
    time_t seconds = (time_t)((time - fraction) / SECOND);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    int size = is_duration ? snprintf(text, TEXT_SIZE, "%s%02" PRId64, is_negative ? "-" : "",
                                      (int64_t)seconds / 3600)
                           : snprintf(text, TEXT_SIZE, "%04d-%02d-%02dT%02d", parts.tm_year + 1900,
                                      parts.tm_mon + 1, parts.tm_mday, parts.tm_hour);
    if (!is_duration && time % DAY == 0)
        return (size_t)size - strlen("T00");
    size += snprintf(text + size, (size_t)(TEXT_SIZE - size), ":%02d:%02d.%09" PRId64, parts.tm_min,
                     parts.tm_sec, fraction);
    while (text[size - 1] == '0')
        size--;
    return (size_t)size - (fraction == 0);
}

bool time_labels_find(time_labels *self, const column_reading *as, const block_column *column,
                      uint64_t rows, clhist_column *codes, failure *error) {
    if (!buffer_reserve(&self->codes, rows, sizeof(uint32_t), error))
        return false;
    *codes = (clhist_column){self->codes.data, CLHIST_U32, 0};
    uint32_t *code = memset(self->codes.data, 0, rows * sizeof *code);
    const char *stored = column->samples.data;
    for (uint64_t row = 0; row < rows; row++, code++, stored += column_stride(&column->samples)) {
        if (column->absent && column->absent[row])
            continue;
        int64_t ticks;
        char text[TEXT_SIZE];
        memcpy(&ticks, stored, sizeof ticks);
        if (!labels_find(&self->ticks, stored, sizeof ticks, code, error) ||
            (*code == self->texts.count &&
             !labels_find(&self->texts, text, write_label(ticks, as, text), code, error)))
            return false;
    }
    return true;
}

void time_labels_free(time_labels *self) {
    labels_free(&self->ticks);
    labels_free(&self->texts);
    free(self->codes.data);
}
