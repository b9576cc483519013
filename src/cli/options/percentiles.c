#include "cli/options/percentiles.h"

bool parse_percentile(const char *option, span text, double *percentile, failure *error) {
    span digits = {text.text, text.length - (text.length > 0 && text.text[text.length - 1] == '%')};
    return (parse_real(option, digits, percentile, error) && *percentile >= 0 &&
            *percentile <= 100) ||
           fail_usage(error, "%s: '%.*s' is not a percentile, from 0 to 100", option,
                      SPAN_SHOWN(text));
}

static bool add_percentile(span text, percentile_list *list, failure *error) {
    double percentile;
    if (!parse_percentile("--percentiles", text, &percentile, error))
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        if (list->percentiles[i] == percentile)
            return true;
    if (list->count == MAX_PERCENTILES)
        return fail_usage(error, "--percentiles takes at most %d", MAX_PERCENTILES);
    list->percentiles[list->count] = percentile;
    list->fractions[list->count++] = percentile / 100;
    return true;
}

bool percentiles_read(const cli_options *options, percentile_list *list, failure *error) {
    list->count = 0;
    for (size_t i = 0; i < options->percentiles.count; i++)
        for (span rest = span_of(options->percentiles.items[i]), item;
             span_next(&rest, ',', &item);)
            if (!add_percentile(item, list, error))
                return false;
    return true;
}
