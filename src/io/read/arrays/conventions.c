#include "io/read/arrays/conventions.h"

#include "io/bytes/encoding.h"
#include "io/read/arrays/native.h"

#include <string.h>
#include <strings.h>

void attribute_set_numbers(attribute *found, char kind, const void *values) {
    for (size_t i = 0; i < found->count && i < MAX_FILL_VALUES; i++) {
        number *value = &found->numbers[i];
        *value = (number){kind == 'f'   ? NUMBER_REAL
                          : kind == 'i' ? NUMBER_SIGNED
                                        : NUMBER_UNSIGNED};
        memcpy(kind == 'f' ? (void *)&value->real : &value->whole, (const char *)values + 8 * i, 8);
        if (kind != 'f')
            value->real = kind == 'i' ? (double)(int64_t)value->whole : (double)value->whole;
    }
}

static attribute find(const attribute_source *source, const char *name) {
    attribute found = {0};
    source->find(source->state, name, &found);
    return found;
}

/* Those of narrower integers are too likely to be data. */
static attribute default_fill(const array_field *field) {
    if (field->kind == 'f')
        return (attribute){1, {{NUMBER_REAL, 0x1.ep122}}};
    if (field->kind != 'i' || field->size < 4)
        return (attribute){0};
    int64_t fill = field->size == 4 ? INT32_MIN + 1 : INT64_MIN + 2;
    return (attribute){1, {{NUMBER_SIGNED, (double)fill, (uint64_t)fill}}};
}

/* False if there are too many. Unsigned values may have signed attributes. */
static bool add_fills(array_meaning *meaning, const array_field *field, const attribute *fills) {
    if (fills->count > MAX_FILL_VALUES - meaning->fill_count)
        return false;
    for (size_t i = 0; i < fills->count; i++) {
        number fill = fills->numbers[i];
        if (field->kind == 'u' && fill.kind == NUMBER_SIGNED && fill.real < 0) {
            fill.whole &= UINT64_MAX >> (64 - 8 * field->size);
            fill = (number){NUMBER_UNSIGNED, (double)fill.whole, fill.whole};
        }
        meaning->fills[meaning->fill_count++] = fill;
    }
    return true;
}

/* The unpacked values have the type of the attributes, if that can tell the stored ones apart. */
static void read_packing(const attribute_source *source, const array_field *field,
                         array_meaning *meaning) {
    attribute scale = find(source, "scale_factor"), offset = find(source, "add_offset");
    meaning->scale = scale.count ? scale.numbers->real : 1;
    meaning->offset = offset.count ? offset.numbers->real : 0;
    bool is_single = (scale.is_float32 || !scale.count) && (offset.is_float32 || !offset.count) &&
                     (field->size <= 2 || field->type == CLHIST_F32);
    if (meaning->scale != 1 || meaning->offset != 0)
        meaning->scaled_type = is_single ? CLHIST_F32 : CLHIST_F64;
}

/* 0 for months and years, whose length these conventions leave in doubt. */
static int64_t unit_of_time(const char *name, size_t size) {
    static const struct {
        const char *names[3];
        int64_t unit;
    } units[] = {{{"days", "d"}, DAY},
                 {{"hours", "hrs", "h"}, HOUR},
                 {{"minutes", "mins"}, MINUTE},
                 {{"seconds", "secs", "s"}, SECOND},
                 {{"milliseconds", "msecs", "ms"}, MILLISECOND},
                 {{"microseconds", "usecs", "us"}, MICROSECOND},
                 {{"nanoseconds", "nsecs", "ns"}, 1}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        for (size_t j = 0; j < 3 && units[i].names[j]; j++) {
            size_t full = strlen(units[i].names[j]);
            if ((size == full || (size + 1 == full && full > 2)) &&
                strncasecmp(name, units[i].names[j], size) == 0)
                return units[i].unit;
        }
    return 0;
}

/* The standard calendar is the Julian one before 15 October 1582. */
static int64_t julian_lag_days(const char *date) {
    char *rest;
    long year = strtol(date, &rest, 10), month = strtol(rest + 1, NULL, 10);
    year -= month <= 2;
    return year < 0 ? -2 : year / 100 - year / 400 - 2;
}

/* Other calendars, such as those of 360 days, have dates that are no real ones. */
static void read_time(const attribute_source *source, const char *units, array_meaning *meaning) {
    size_t size = strcspn(units, " ");
    time_scale time = {unit_of_time(units, size)};
    if (time.unit && !units[size] && strncmp(find(source, "dtype").text, "timedelta64", 11) == 0) {
        meaning->content = COLUMN_DURATIONS;
        meaning->time = time;
    }
    if (!time.unit || strncasecmp(units + size, " since ", 7) != 0)
        return;
    const char *date = units + size + 7;
    attribute calendar = find(source, "calendar");
    bool is_standard = !*calendar.text || strcasecmp(calendar.text, "standard") == 0 ||
                       strcasecmp(calendar.text, "gregorian") == 0;
    if ((!is_standard && strcasecmp(calendar.text, "proleptic_gregorian") != 0) ||
        !time_parse_loosely(date, strlen(date), &time.epoch))
        return;
    if (is_standard && time.epoch < (nanoseconds)days_since_1970(1582, 10, 15) * DAY)
        time.epoch += (nanoseconds)julian_lag_days(date) * DAY;
    meaning->content = COLUMN_TIMES;
    meaning->time = time;
}

bool conventions_apply(array_file *file, const attribute_source *source, failure *error) {
    stored_array *array = &file->arrays[file->count - 1];
    array_field *field = array->layout.fields;
    array_meaning *meaning = &array->meaning;
    if (array->layout.field_count != 1 || !native_type(field) || file->options->stored_values)
        return true;
    attribute fill = find(source, "_FillValue"), missing = find(source, "missing_value");
    if (field->kind == 'i' && strcasecmp(find(source, "_Unsigned").text, "true") == 0) {
        field->kind = 'u';
        field->type = array_field_type('u', field->size);
    }
    if (fill.count == 0 && source->is_netcdf)
        fill = default_fill(field);
    if (!add_fills(meaning, field, &fill) || !add_fills(meaning, field, &missing))
        return fail_input(error, "'%s' in %s has more than the limit of %d fill values",
                          array->name, file->name, MAX_FILL_VALUES);
    read_packing(source, field, meaning);
    attribute units = find(source, "units");
    read_time(source, units.text, meaning);
    return !*units.text || strcmp(units.text, "1") == 0 ||
           (meaning->unit = encoding_copy_as_utf8(units.text, strlen(units.text))) ||
           fail_memory(error);
}
