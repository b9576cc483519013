#include "cli/selftest/bench/report.h"

#include "cli/options/arguments.h"
#include "cli/options/table.h"
#include "cli/selftest/measure/measure.h"
#include "io/printable.h"

#include <math.h>
#include <stdio.h>

static bool has_outcome(const record *row, outcome verdict) {
    return record_is(row, FIELD_STATUS, outcome_names[verdict]);
}

const char *report_case_name(const record *row, char name[CASE_NAME_SIZE]) {
    const char *const *text = row->text;
    name[0] = '\0';
    text_append(name, CASE_NAME_SIZE, "%s %s %s", text[FIELD_WORK], text[FIELD_TYPE],
                text[FIELD_SHAPE]);
    if (text[FIELD_AXIS][0])
        text_append(name, CASE_NAME_SIZE, ", axis %s", text[FIELD_AXIS]);
    else
        text_append(name, CASE_NAME_SIZE, ", %s bins, %s edges", text[FIELD_BINS],
                    text[FIELD_EDGES]);
    if (text[FIELD_WEIGHTING][0] && !record_is(row, FIELD_WEIGHTING, weighting_names[0]))
        text_append(name, CASE_NAME_SIZE, ", %s weights", text[FIELD_WEIGHTING]);
    if (!record_is(row, FIELD_LAYOUT, layout_names[0]))
        text_append(name, CASE_NAME_SIZE, ", %s", text[FIELD_LAYOUT]);
    if (!record_is(row, FIELD_DISTRIBUTION, distribution_names[0]))
        text_append(name, CASE_NAME_SIZE, ", %s", text[FIELD_DISTRIBUTION]);
    return name;
}

static void print_entry_heading(void) {
    printf("  %-8s %-7s %-17s %11s %10s %9s\n", "device", "samples", "method", "time (ms)",
           "M rows/s", "speed-up");
}

static void print_entry(const record *row) {
    char method[64] = "";
    text_append(method, sizeof method, "%s", row->text[FIELD_METHOD]);
    if (record_is(row, FIELD_METHOD, "auto") && row->text[FIELD_METHOD_USED][0])
        text_append(method, sizeof method, " (%s)", row->text[FIELD_METHOD_USED]);
    printf("  %-8s %-7s %-17s ", PRINTABLE(row->text[FIELD_DEVICE]), row->text[FIELD_SAMPLES],
           PRINTABLE(method));
    if (!has_outcome(row, OUTCOME_OK)) {
        char note[2 * FIELD_SIZE];
        printf("%s: %s\n", PRINTABLE(row->text[FIELD_STATUS]),
               text_printable(note, sizeof note, row->text[FIELD_NOTE]));
        return;
    }
    printf("%11.3f %10.1f", 1e3 * record_number(row, FIELD_MEDIAN),
           1e-6 * record_number(row, FIELD_SAMPLE_RATE));
    double speedup = record_number(row, FIELD_SPEEDUP);
    if (isnan(speedup))
        printf(" %9s\n", "-");
    else
        printf(" %8.2fx\n", speedup);
}

static bool starts_case(const record_list *visited, size_t i) {
    return i == 0 || !records_match(visited->items[i - 1], visited->items[i], FIELD_DEVICE);
}

static bool repeats_reason(const record_list *visited, size_t last) {
    const record *row = visited->items[last];
    for (size_t i = 0; i < last && has_outcome(row, OUTCOME_SKIPPED); i++)
        if (record_is(visited->items[i], FIELD_NOTE, row->text[FIELD_NOTE]))
            return true;
    return false;
}

void report_latest(const record_list *visited) {
    size_t last = visited->count - 1;
    char name[CASE_NAME_SIZE];
    if (starts_case(visited, last)) {
        printf("%s%s\n", last > 0 ? "\n" : "", report_case_name(visited->items[last], name));
        print_entry_heading();
    } else if (repeats_reason(visited, last)) {
        return;
    }
    print_entry(visited->items[last]);
}

static void print_fastest_of_case(const record_list *visited, size_t first, size_t end) {
    char name[CASE_NAME_SIZE];
    printf("%s\n", report_case_name(visited->items[first], name));
    bool any = false;
    for (const char *const *place = place_names; *place; place++) {
        const record *best = NULL;
        for (size_t i = first; i < end; i++) {
            const record *row = visited->items[i];
            if (has_outcome(row, OUTCOME_OK) && record_is(row, FIELD_SAMPLES, *place) &&
                (!best || record_number(row, FIELD_MEDIAN) < record_number(best, FIELD_MEDIAN)))
                best = row;
        }
        if (best)
            print_entry(best);
        any |= best != NULL;
    }
    if (!any)
        print_entry(visited->items[first]);
}

static void print_fastest(const record_list *visited) {
    printf("Fastest in each case\n");
    print_entry_heading();
    for (size_t first = 0, end = 1; end <= visited->count; end++)
        if (end == visited->count || starts_case(visited, end)) {
            print_fastest_of_case(visited, first, end);
            first = end;
        }
}

static bool runs_alike(const record *first, const record *second) {
    return record_is(first, FIELD_DEVICE, second->text[FIELD_DEVICE]) &&
           record_is(first, FIELD_SAMPLES, second->text[FIELD_SAMPLES]);
}

/* Sums over the records like number `first`, unless an earlier one is. */
static void print_stages(const record_list *visited, size_t first) {
    double seconds[FIELD_COUNT] = {0};
    size_t cases = 0;
    const record *model = visited->items[first];
    for (size_t i = 0; i < visited->count; i++) {
        const record *row = visited->items[i];
        if (!has_outcome(row, OUTCOME_OK) || !runs_alike(row, model))
            continue;
        if (i < first)
            return;
        cases += row->text[FIELD_KERNEL][0] != '\0';
        for (field stage = FIELD_BUILD; stage <= FIELD_DOWNLOAD; stage++)
            seconds[stage] += fmax(record_number(row, stage), 0);
    }
    if (cases == 0)
        return;
    printf("  %-8s %-7s %6zu", PRINTABLE(model->text[FIELD_DEVICE]), model->text[FIELD_SAMPLES],
           cases);
    for (field stage = FIELD_BUILD; stage <= FIELD_DOWNLOAD; stage++)
        printf(" %11.3f", 1e3 * seconds[stage]);
    printf("\n");
}

static void print_tally(const record_list *visited) {
    for (outcome verdict = 0; verdict < OUTCOME_COUNT; verdict++) {
        size_t count = 0;
        for (size_t i = 0; i < visited->count; i++)
            count += has_outcome(visited->items[i], verdict);
        printf("%s%zu %s", verdict > 0 ? ", " : "\nMeasurements: ", count, outcome_names[verdict]);
    }
    printf("\n");
}

void report_summary(const record_list *visited) {
    print_fastest(visited);
    print_tally(visited);
    printf("\nProfile by stage, in ms: all builds, and one run of each case\n");
    printf("  %-8s %-7s %6s %11s %11s %11s %11s\n", "device", "samples", "cases", "build", "upload",
           "kernel", "download");
    for (size_t i = 0; i < visited->count; i++)
        if (has_outcome(visited->items[i], OUTCOME_OK))
            print_stages(visited, i);
}
