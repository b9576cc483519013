#include "cli/selftest/bench/sweep.h"

#include "cli/options/arguments.h"
#include "cli/options/table.h"
#include "cli/selftest/samples/samples.h"

#include <stdio.h>
#include <string.h>

/* How the values of one option are read. */
typedef struct list_rule {
    const char *option;
    const text_list *texts;
    const char *const *names; /* or NULL for numbers from `least` to `most` */
    uint64_t least, most;
    const char *usual;
} list_rule;

static uint32_t method_number(const char *name) {
    uint32_t method = 0;
    while (method_choice(method) && strcmp(method_choice(method), name) != 0)
        method++;
    return method;
}

static bool add_value(value_list *list, uint64_t value) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == value)
            return true;
    if (list->count == MAX_SWEEP_VALUES)
        return false;
    list->items[list->count++] = value;
    return true;
}

static bool read_value(const list_rule *rule, span text, uint64_t *value, failure *error) {
    if (strcmp(rule->option, "--method") == 0) {
        const char *name;
        if (!parse_word("--method", text, method_choice, &name, error))
            return false;
        *value = method_number(name);
        return true;
    }
    if (strcmp(rule->option, "--axis") == 0 && span_is(text, "all")) {
        *value = CLHIST_ALL_AXES;
        return true;
    }
    if (!rule->names)
        return parse_count(rule->option, text, rule->least, rule->most, value, error);
    int position;
    if (!parse_choice(rule->option, text, rule->names, &position, error))
        return false;
    *value = (uint64_t)position;
    return true;
}

static bool read_items(const list_rule *rule, const char *text, value_list *list, failure *error) {
    span rest = span_of(text);
    for (span item; span_next(&rest, ',', &item);) {
        uint64_t value;
        if (!read_value(rule, item, &value, error))
            return false;
        if (!add_value(list, value))
            return fail_usage(error, "%s takes at most %d values", rule->option, MAX_SWEEP_VALUES);
    }
    return true;
}

static bool read_list(const list_rule *rule, value_list *list, failure *error) {
    for (size_t i = 0; i < rule->texts->count; i++)
        if (!read_items(rule, rule->texts->items[i], list, error))
            return false;
    return list->count > 0 || !rule->usual || read_items(rule, rule->usual, list, error);
}

/* The flags of the generated-data mode each stand for a value. */
static void read_flags(const cli_options *options, sweep *plan) {
    value_list *values = plan->values;
    const struct {
        bool given;
        value_list *list;
        uint64_t value;
    } flags[] = {
        {options->single_precision || options->all_precisions, &values[VARY_TYPE], CLHIST_F32},
        {options->all_precisions, &values[VARY_TYPE], CLHIST_F64},
        {options->weights, &values[VARY_WEIGHTING], WEIGHTING_FAST},
        {options->irregular_edges, &values[VARY_EDGES], EDGES_IRREGULAR},
        {options->given_edges && !options->irregular_edges, &values[VARY_EDGES], EDGES_GIVEN},
        {options->device_data || options->list_data, &plan->places, PLACE_DEVICE},
        {options->device_data, &values[VARY_LAYOUT], LAYOUT_ROWS},
        {options->list_data, &values[VARY_LAYOUT], LAYOUT_COLUMNS},
        {options->gpu_global || options->gpu_both, &plan->methods, method_number("global")},
        {options->gpu_shared || options->gpu_both, &plan->methods, method_number("local")},
        {options->sweep.reduced_axes.count > 0 && options->sweep.work.count == 0,
         &values[VARY_WORK], WORK_REDUCE}};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (flags[i].given)
            add_value(flags[i].list, flags[i].value);
}

static bool read_lists(const cli_options *options, sweep *plan, failure *error) {
    const sweep_options *given = &options->sweep;
    bool full = options->full;
    const list_rule rules[VARIABLES] = {
        [VARY_WORK] = {"--work", &given->work, work_names, .usual = "dense"},
        [VARY_DISTRIBUTION] = {"--distribution", &given->distributions, distribution_names,
                               .usual = "normal"},
        [VARY_LAYOUT] = {"--layout", &given->layouts, layout_names, .usual = "rows"},
        [VARY_ROWS] = {"--data", &given->rows, NULL, 1, MAX_GENERATED_ROWS,
                       full ? "1e5,1e6,1e7,1e8,1e9" : "1e5,1e6"},
        [VARY_DIMS] = {"--dims", &given->dims, NULL, 1, CLHIST_MAX_RANK, "1,2,3"},
        [VARY_TYPE] = {"--type", &given->types, type_names, .usual = "f32,f64"},
        [VARY_WEIGHTING] = {"--weighting", &given->weighting, weighting_names, .usual = "none"},
        [VARY_BINS] = {"--bins", &given->bins, NULL, 1, CLHIST_MAX_BINS,
                       full ? "10,100,1e3,1e4" : "10,100"},
        [VARY_EDGES] = {"--edge-kind", &given->edges, edge_kind_names, .usual = "automatic,given"},
        [VARY_AXIS] = {"--axis", &given->reduced_axes, NULL, 0, CLHIST_MAX_RANK - 1}};
    for (variable i = 0; i < VARIABLES; i++)
        if (!read_list(&rules[i], &plan->values[i], error))
            return false;
    return read_list(
               &(list_rule){"--samples", &given->samples, place_names, .usual = "host,device"},
               &plan->places, error) &&
           read_list(&(list_rule){"--method", &given->methods}, &plan->methods, error);
}

static bool add_devices(sweep *plan, const char *text, failure *error) {
    span rest = span_of(text);
    for (span item; span_next(&rest, ',', &item);) {
        bool known = span_is(item, "serial");
        for (uint32_t i = 0; i < plan->device_count; i++)
            known |= span_is(item, plan->devices[i]);
        if (known)
            continue;
        if (item.length == 0 || item.length >= DEVICE_NAME_SIZE)
            return fail_usage(error, "--device: '%.*s' is not a device; see clhist devices",
                              SPAN_SHOWN(item));
        for (size_t i = 0; i < item.length; i++)
            if (item.text[i] < ' ' || item.text[i] > '~')
                return fail_usage(error, "--device: '%.*s' is not plain ASCII; give its number",
                                  SPAN_SHOWN(item));
        if (plan->device_count == MAX_SWEEP_VALUES)
            return fail_usage(error, "--device takes at most %d values", MAX_SWEEP_VALUES);
        memcpy(plan->devices[plan->device_count++], item.text, item.length);
    }
    return true;
}

static bool read_devices(const cli_options *options, sweep *plan, failure *error) {
    const text_list *given = &options->sweep.devices;
    plan->devices_given = given->count > 0;
    if (options->cpu && !plan->methods_given)
        return true;
    for (size_t i = 0; i < given->count; i++)
        if (!add_devices(plan, given->items[i], error))
            return false;
    return plan->devices_given || add_devices(plan, "cpu,gpu,auto,all", error);
}

static bool has_axis(const bench_case *current, bool given) {
    uint64_t axis = current->value[VARY_AXIS], dims = current->value[VARY_DIMS];
    return axis == CLHIST_ALL_AXES || (axis < dims && (given || dims > 1));
}

/* Fills in the values, unless the position repeats an earlier case or makes no sense. */
static bool settle(const sweep *plan, bench_case *current) {
    for (variable i = 0; i < VARIABLES; i++)
        current->value[i] = plan->values[i].items[current->position[i]];
    bool reduces = current->value[VARY_WORK] == WORK_REDUCE;
    for (variable i = VARY_WEIGHTING; i < VARIABLES; i++) {
        if (reduces == (i == VARY_AXIS))
            continue;
        if (current->position[i] > 0)
            return false;
        current->value[i] = 0;
    }
    return !reduces || has_axis(current, plan->axes_given);
}

static bool advance(const sweep *plan, bench_case *current) {
    for (uint32_t i = VARIABLES; i-- > 0; current->position[i] = 0)
        if (++current->position[i] < plan->values[i].count)
            return true;
    return false;
}

bool sweep_next(const sweep *plan, bench_case *current) {
    while (!current->started || advance(plan, current)) {
        current->started = true;
        if (settle(plan, current))
            return true;
    }
    return false;
}

static void add_usual_choices(sweep *plan) {
    value_list *axes = &plan->values[VARY_AXIS];
    plan->axes_given = axes->count > 0;
    plan->methods_given = plan->methods.count > 0;
    if (!plan->axes_given)
        add_value(axes, CLHIST_ALL_AXES);
    for (uint64_t axis = 0; !plan->axes_given && axis < CLHIST_MAX_RANK; axis++)
        add_value(axes, axis);
    for (uint32_t method = 0; !plan->methods_given && method_choice(method); method++)
        add_value(&plan->methods, method);
}

static bool check_axes(const sweep *plan, failure *error) {
    const value_list *axes = &plan->values[VARY_AXIS], *dims = &plan->values[VARY_DIMS];
    uint64_t most = 0;
    for (uint32_t i = 0; i < dims->count; i++)
        most = dims->items[i] > most ? dims->items[i] : most;
    for (uint32_t i = 0; plan->axes_given && i < axes->count; i++)
        if (axes->items[i] != CLHIST_ALL_AXES && axes->items[i] >= most)
            return fail_usage(error, "--axis: no array has an axis %u; raise --dims",
                              (unsigned)axes->items[i]);
    return true;
}

bool sweep_read(const cli_options *options, sweep *plan, failure *error) {
    const sweep_options *given = &options->sweep;
    double usual_budget = options->full ? 0.25 : 0.01;
    *plan = (sweep){.rule = {given->trials, given->budget > 0 ? given->budget : usual_budget}};
    plan->rule.patience = 10 * plan->rule.budget;
    read_flags(options, plan);
    if (!read_lists(options, plan, error))
        return false;
    add_usual_choices(plan);
    return check_axes(plan, error) && read_devices(options, plan, error) &&
           (plan->device_count > 0 || !given->no_serial ||
            fail_usage(error, "--no-serial leaves nothing to run; name a --device"));
}
