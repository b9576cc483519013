#include "io/describe/description.h"

#include "io/number.h"
#include "io/write/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

column_description *description_add(description *all, const char *name, const char *unit,
                                    size_t position, failure *error) {
    if (!buffer_reserve(&all->memory, all->count + 1, sizeof *all->columns, error))
        return NULL;
    all->columns = all->memory.data;
    column_description *added = &all->columns[all->count++];
    *added = (column_description){strdup(name), unit ? strdup(unit) : NULL, position};
    return (added->name && (added->unit || !unit)) || fail_memory(error) ? added : NULL;
}

void description_free(description *all) {
    for (size_t index = 0; index < all->count; index++) {
        column_description *column = &all->columns[index];
        free(column->name);
        free(column->unit);
        for (size_t i = 0; i < MAX_COMMONEST; i++)
            free(column->commonest[i].text);
        for (size_t i = 0; i < column->note_count; i++)
            free(column->notes[i]);
        clhist_histogram_destroy(column->drawn);
    }
    free(all->memory.data);
    *all = (description){0};
}

bool description_add_note(column_description *column, const char *note, failure *error) {
    return column->note_count == MAX_NOTES ||
           (column->notes[column->note_count++] = strdup(note)) || fail_memory(error);
}

char *description_title(const column_description *column, char out[TITLE_SIZE]) {
    if (column->unit)
        snprintf(out, TITLE_SIZE, "%s [%s]", column->name, column->unit);
    else
        snprintf(out, TITLE_SIZE, "%s", column->name);
    return out;
}

const char *described_type_name(described_type type) {
    static const char *const names[] = {"empty",    "integer", "number", "time",
                                        "duration", "bool",    "text",   "other"};
    return names[type];
}

/* The longest of the units that ISO 8601 can end with, of which this is a multiple. */
static uint64_t resolution_of(int64_t ticks, uint64_t tick) {
    return time_resolution(&(clhist_time_axis){tick, .edges = &ticks}, 0);
}

static void format_ticks(const column_description *column, const clhist_quantile *found,
                         bool is_rounded, char *out) {
    uint64_t tick = column->tick, gap = found->upper.u64 - found->lower.u64;
    int64_t ticks = (int64_t)(found->lower.u64 + (uint64_t)rintl((long double)gap * found->weight));
    uint64_t resolution = resolution_of((int64_t)(column->grain / tick), tick);
    uint64_t span = column->figures[FIGURE_COUNT - 1].lower.u64 - column->figures[0].lower.u64;
    uint64_t own = resolution_of(ticks, tick);
    if (!is_rounded && own < resolution)
        resolution = own;
    else if (is_rounded && resolution < CLHIST_SECOND && span >= ONE_HOUR / tick)
        resolution = CLHIST_SECOND;
    if (column->type == DESCRIBED_TIME)
        format_time(out, ticks, tick, resolution);
    else
        format_duration(out, ticks, tick);
}

/* Whole digits are not traded for an exponent while that saves nothing. */
static void format_rounded(char *out, double value, int digits) {
    double size = fabs(value);
    if (size >= pow(10, digits - 1) && size < pow(10, digits + 4))
        snprintf(out, TIME_TEXT_SIZE, "%.0f", value);
    else
        snprintf(out, TIME_TEXT_SIZE, "%.*g", digits, value);
}

/* A quartile of integers is a whole number of quarters, which a double may be too short for. */
static void format_quarters(const column_description *column, const clhist_quantile *found,
                            int digits, char *out) {
    static const char *const fractions[] = {"", ".25", ".5", ".75"};
    wide_integer lower = found->lower.u64, gap = found->upper.u64 - found->lower.u64;
    if (column->figure_type == CLHIST_I64)
        lower = found->lower.i64;
    wide_integer quarters = 4 * lower + gap * (int)(4 * found->weight);
    wide_integer size = quarters < 0 ? -quarters : quarters;
    if (digits > 0 && (double)size / 4 >= pow(10, digits - 1))
        size = (size + 2) / 4 * 4;
    snprintf(out, TIME_TEXT_SIZE, "%s%" PRIu64 "%s", quarters < 0 ? "-" : "", (uint64_t)(size / 4),
             fractions[size % 4]);
}

char *description_figure(const column_description *column, size_t figure, int digits,
                         char out[TIME_TEXT_SIZE]) {
    const clhist_quantile *found = &column->figures[figure];
    if (column->tick)
        format_ticks(column, found, digits > 0, out);
    else if (column->type == DESCRIBED_INTEGER)
        format_quarters(column, found, digits, out);
    else if (digits == 0 || !isfinite(found->value))
        format_double(out, found->value);
    else
        format_rounded(out, found->value, digits);
    return out;
}
