#include "io/saved/fields.h"

#include <stdio.h>

uint64_t format_version_of(const result *shown) {
    return shown->fraction ? 2 : 1;
}

field_list fields_of(uint64_t version, result *shown, clhist_histogram_options *options,
                     clhist_totals *totals) {
    return (field_list){
        .flags = {{"weighted", &options->weighted},
                  {"variance", &options->variance},
                  {"exact", &options->exact},
                  {"flow", &options->flow},
                  {"sparse", &options->sparse},
                  {"density", &shown->density},
                  {"cumulative", &shown->cumulative},
                  {"fraction", &shown->fraction}},
        .flag_count = version == 1 ? MAX_FLAG_FIELDS - 1 : MAX_FLAG_FIELDS,
        .rows = {{"rows_in_range", &totals->in_range},
                 {"rows_outside", &totals->outside},
                 {"rows_missing", &totals->missing},
                 {"rows_rejected", &totals->rejected}},
        .texts = {{"weight_name", &options->weight_name}, {"value_name", &options->value_name}}};
}

const char *raw_member_name(char name[MEMBER_NAME_SIZE], const clhist_accumulator *accumulator,
                            const char *suffix) {
    snprintf(name, MEMBER_NAME_SIZE, "raw_%s%s", accumulator->name, suffix);
    return name;
}

const char *axis_member_name(char name[MEMBER_NAME_SIZE], const char *field, uint32_t axis) {
    snprintf(name, MEMBER_NAME_SIZE, "%s_%u", field, (unsigned)axis);
    return name;
}

const char *axis_kind_name(uint32_t kind) {
    static const char *const names[] = {[CLHIST_AXIS_REGULAR] = "regular",
                                        [CLHIST_AXIS_LOG] = "log",
                                        [CLHIST_AXIS_INTEGER] = "integer",
                                        [CLHIST_AXIS_EDGES] = "edges",
                                        [CLHIST_AXIS_DISTINCT] = "distinct"};
    return kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

const char *saved_axis_name(const result *shown, uint32_t index) {
    clhist_axis_options axis = {.size = sizeof axis};
    clhist_histogram_describe_axis(shown->histogram, index, &axis);
    return axis.name ? axis.name : "";
}
