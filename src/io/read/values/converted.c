#include "io/read/values/converted.h"

#include "io/read/values/each_type.h"

#include <float.h>
#include <math.h>
#include <string.h>

void converted_free(converted *memory) {
    free(memory->samples.data);
    free(memory->absent.data);
}

uint8_t *converted_absent(converted *memory, block_column *column, uint64_t rows, failure *error) {
    if (column->absent && column->absent == memory->absent.data)
        return memory->absent.data;
    if (!buffer_reserve(&memory->absent, rows, 1, error))
        return NULL;
    column->absent = column->absent ? memcpy(memory->absent.data, column->absent, rows)
                                    : memset(memory->absent.data, 0, rows);
    return memory->absent.data;
}

/* Flags that are all 0 would only slow the binning. */
static void drop_idle_flags(block_column *column, uint64_t rows) {
    if (!memchr(column->absent, 1, rows))
        column->absent = NULL;
}

/* What is not whole gives a value that no sample has. */
static wide_integer whole_of(number value) {
    if (value.kind != NUMBER_REAL)
        return value.kind == NUMBER_SIGNED ? (wide_integer)(int64_t)value.whole : value.whole;
    bool is_whole = fabs(value.real) < 0x1p64 && value.real == floor(value.real);
    return is_whole ? (wide_integer)value.real : (wide_integer)1 << 64;
}

bool converted_mark(converted *memory, block_column *column, uint64_t rows, number marked,
                    failure *error) {
    uint8_t *absent = converted_absent(memory, column, rows, error);
    if (!absent)
        return false;
    const char *data = column->samples.data;
    int64_t stride = column_stride(&column->samples);
    wide_integer whole = whole_of(marked);
    bool is_nan = isnan(marked.real);
#define MARK_WHOLE(name, type)                                                                     \
    EACH_VALUE(name, type, absent[row] |= (value == (type)whole) & ((type)whole == whole))
#define MARK_REAL(name, type)                                                                      \
    EACH_VALUE(name, type, absent[row] |= is_nan ? !!isnan(value) : value == (type)marked.real)
    switch (column->samples.type) {
        EACH_WHOLE_TYPE(MARK_WHOLE)
        EACH_REAL_TYPE(MARK_REAL)
    default:
        break;
    }
    drop_idle_flags(column, rows);
    return true;
}

bool converted_mark_all(converted *memory, block_column *column, uint64_t rows,
                        const typed_names *marks, failure *error) {
    const typed_name *mark = marks->memory.data;
    number value;
    for (size_t i = 0; i < marks->count; i++)
        if (number_parse(mark[i].text, mark[i].size, &value) &&
            !converted_mark(memory, column, rows, value, error))
            return false;
    return true;
}

bool converted_scale(converted *memory, block_column *column, uint64_t rows, double scale,
                     double offset, clhist_type type, failure *error) {
    if (!buffer_reserve(&memory->samples, rows, clhist_type_size(type), error))
        return false;
    const char *data = column->samples.data;
    int64_t stride = column_stride(&column->samples);
    float *singles = memory->samples.data;
    double *doubles = memory->samples.data;
#define SCALE(name, stored)                                                                        \
    EACH_VALUE(name, stored,                                                                       \
               if (type == CLHIST_F32) singles[row] = (float)value * (float)scale + (float)offset; \
               else doubles[row] = (double)value * scale + offset)
    switch (column->samples.type) {
        EACH_WHOLE_TYPE(SCALE)
        EACH_REAL_TYPE(SCALE)
    default:
        return true;
    }
    column->samples = (clhist_column){memory->samples.data, type, 0};
    return true;
}

int64_t time_scale_tick(const time_scale *scale) {
    return scale->unit % MICROSECOND == 0 && scale->epoch % MICROSECOND == 0 ? MICROSECOND : 1;
}

static const char *out_of_range(int64_t tick) {
    return tick == 1 ? "is more than 292 years from 1970, the limit for a column with nanoseconds"
                     : "is more than the limit of 292,000 years from 1970";
}

const char *time_to_ticks(nanoseconds time, int64_t tick, int64_t *ticks) {
    /* Dividing 64 bits by a constant is many times quicker. */
    nanoseconds count = tick == 1               ? time
                        : time == (int64_t)time ? (int64_t)time / MICROSECOND
                                                : time / MICROSECOND;
    if (count * tick != time)
        return "has nanoseconds, but the column's first rows have none";
    *ticks = (int64_t)count;
    return count > INT64_MIN && count <= INT64_MAX ? NULL : out_of_range(tick);
}

static const char *whole_to_ticks(wide_integer count, const time_scale *scale, int64_t tick,
                                  int64_t *ticks) {
    if (!scale->months)
        return time_to_ticks(count * scale->unit + scale->epoch, tick, ticks);
    wide_integer months = count * scale->months;
    if (months != (int32_t)months)
        return out_of_range(tick);
    int month = (int)((months % 12 + 12) % 12);
    int64_t days = days_since_1970(1970 + (int64_t)(months - month) / 12, month + 1, 1);
    return time_to_ticks((nanoseconds)days * DAY, tick, ticks);
}

/* Takes the roundest time that the number could stand for, so that one on the hour stays on it. */
static const char *real_to_ticks(double count, double epsilon, const time_scale *scale,
                                 int64_t tick, int64_t *ticks) {
    if (!(fabs(count) < 0x1p63))
        return out_of_range(tick);
    double whole = trunc(count), part = (count - whole) * (double)scale->unit;
    double doubt = fabs(count) * epsilon * (double)scale->unit;
    int64_t step = scale->unit < SECOND ? scale->unit : SECOND;
    while (step > tick && fabs(remainder(part, (double)step)) > doubt)
        step /= 1000;
    step = step < tick ? tick : step;
    nanoseconds time = (nanoseconds)(int64_t)whole * scale->unit + scale->epoch;
    return time_to_ticks(time + (nanoseconds)llround(part / (double)step) * step, tick, ticks);
}

bool converted_ticks(converted *memory, block_column *column, uint64_t rows,
                     const time_scale *scale, int64_t tick, failure *error) {
    clhist_column counts = column->samples;
    number no_time = {NUMBER_SIGNED, (double)INT64_MIN, (uint64_t)INT64_MIN};
    if (counts.type == CLHIST_I64 && !converted_mark(memory, column, rows, no_time, error))
        return false;
    if (counts.type == CLHIST_I64 && scale->unit == tick && scale->epoch == 0)
        return true;
    uint8_t *absent = converted_absent(memory, column, rows, error);
    if (!absent || !buffer_reserve(&memory->samples, rows, sizeof(int64_t), error))
        return false;
    const char *data = counts.data, *problem = NULL;
    int64_t stride = column_stride(&counts), *ticks = memory->samples.data;
    double epsilon = counts.type == CLHIST_F32 ? FLT_EPSILON : DBL_EPSILON;
    memset(ticks, 0, rows * sizeof *ticks);
#define WHOLE_TICKS(name, type)                                                                    \
    EACH_VALUE(name, type,                                                                         \
               if (!absent[row] && !problem) problem =                                             \
                   whole_to_ticks(value, scale, tick, &ticks[row]))
#define REAL_TICKS(name, type)                                                                     \
    EACH_VALUE(name, type,                                                                         \
               if (!(absent[row] |= !!isnan(value)) && !problem) problem =                         \
                   real_to_ticks(value, epsilon, scale, tick, &ticks[row]))
    switch (counts.type) {
        EACH_WHOLE_TYPE(WHOLE_TICKS)
        EACH_REAL_TYPE(REAL_TICKS)
    default:
        problem = "is true or false";
    }
    column->samples = (clhist_column){ticks, CLHIST_I64, 0};
    drop_idle_flags(column, rows);
    return !problem || fail_input(error, "a time %s", problem);
}
