#include "io/saved/fields.h"

#include <stdio.h>
#include <utf8proc.h>

bool version_1_suffices(const saved_description *description) {
    const clhist_histogram_options *options = &description->options;
    for (uint32_t i = 0; i < options->rank; i++) {
        const clhist_axis_options *axis = &description->axes[i].options;
        if (is_category(axis) || is_time(axis) || axis->label || axis->is_open ||
            has_flow(axis) != options->flow)
            return false;
    }
    return !description->is_derived && options->statistic <= CLHIST_STATISTIC_MAX &&
           !(options->statistic && options->variance);
}

bool describe_result(const result *shown, saved_description *description, failure *error) {
    clhist_state state = {.size = sizeof state};
    if (!library_ok(clhist_histogram_export(shown->histogram, &state), error))
        return false;
    *description = (saved_description){.options = shown->options,
                                       .density = shown->density,
                                       .fraction = shown->fraction,
                                       .cumulative = shown->cumulative,
                                       .totals = state.totals,
                                       .is_derived = state.is_derived};
    for (uint32_t i = 0; i < shown->options.rank; i++) {
        const clhist_axis_options *axis = &shown->axes[i];
        description->axes[i] =
            (saved_axis){.options = *axis,
                         .flow = has_flow(axis),
                         .step = axis->time.step[0] ? axis->time.step : NULL,
                         .category_type = category_type_name(axis->category.labels.type)};
    }
    description->version = version_1_suffices(description) && !shown->fraction ? 1 : 2;
    return true;
}

static void add(field_list *fields, saved_field field) {
    fields->items[fields->count++] = field;
}

field_list fields_of(saved_description *description) {
    clhist_histogram_options *options = &description->options;
    clhist_totals *totals = &description->totals;
    field_list fields = {0};
    add(&fields, (saved_field){"weight_name", .text = &options->weight_name});
    add(&fields, (saved_field){"value_name", .text = &options->value_name});
    add(&fields, (saved_field){"weighted", .flag = &options->weighted});
    add(&fields, (saved_field){"variance", .flag = &options->variance});
    add(&fields, (saved_field){"exact", .flag = &options->exact});
    add(&fields, (saved_field){"flow", .flag = &options->flow});
    add(&fields, (saved_field){"sparse", .flag = &options->sparse});
    add(&fields, (saved_field){"density", .flag = &description->density});
    add(&fields, (saved_field){"cumulative", .flag = &description->cumulative});
    if (description->version >= 2) {
        add(&fields, (saved_field){"fraction", .flag = &description->fraction});
        add(&fields, (saved_field){"derived", .flag = &description->is_derived});
    }
    add(&fields, (saved_field){"rows_in_range", .count = &totals->in_range});
    add(&fields, (saved_field){"rows_outside", .count = &totals->outside});
    add(&fields, (saved_field){"rows_missing", .count = &totals->missing});
    add(&fields, (saved_field){"rows_rejected", .count = &totals->rejected});
    return fields;
}

field_list fields_of_axis(saved_description *description, uint32_t index) {
    saved_axis *axis = &description->axes[index];
    clhist_axis_options *options = &axis->options;
    field_list fields = {0};
    if (description->version < 2)
        return fields;
    add(&fields, (saved_field){"label", .text = &options->label});
    add(&fields, (saved_field){"flow", .flag = &axis->flow});
    add(&fields, (saved_field){"open", .flag = &options->is_open});
    if (is_category(options)) {
        add(&fields, (saved_field){"category_type", .text = &axis->category_type});
        add(&fields, (saved_field){"grows", .flag = &options->category.grows});
        add(&fields, (saved_field){"added", .count = &options->category.added});
    } else if (is_time(options)) {
        add(&fields, (saved_field){"tick", .count = &options->time.tick});
        add(&fields, (saved_field){"duration", .flag = &options->time.is_duration});
        add(&fields, (saved_field){"step", .text = &axis->step});
    }
    return fields;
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
    static const char *const names[] = {
        [CLHIST_AXIS_REGULAR] = "regular",   [CLHIST_AXIS_LOG] = "log",
        [CLHIST_AXIS_INTEGER] = "integer",   [CLHIST_AXIS_EDGES] = "edges",
        [CLHIST_AXIS_DISTINCT] = "distinct", [CLHIST_AXIS_CATEGORY] = "category",
        [CLHIST_AXIS_TIME] = "time"};
    return kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

const char *category_type_name(uint32_t type) {
    static const char *const names[] = {
        "none", [CLHIST_LABELS_TEXT] = "text", [CLHIST_LABELS_INTEGER] = "integer",
        [CLHIST_LABELS_BOOL] = "bool", [CLHIST_LABELS_REAL] = "real"};
    return type < sizeof names / sizeof *names ? names[type] : NULL;
}

bool labels_are_utf8(const clhist_labels *labels) {
    for (uint64_t i = 0; labels->type == CLHIST_LABELS_TEXT && i < labels->count; i++) {
        const utf8proc_uint8_t *text = (const utf8proc_uint8_t *)labels->strings[i];
        if (utf8proc_decompose(text, 0, NULL, 0, UTF8PROC_NULLTERM) < 0)
            return false;
    }
    return true;
}
