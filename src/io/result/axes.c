#include "io/result/axes.h"

const char *category_label(const clhist_axis_options *axis, uint64_t cell,
                           char digits[NUMBER_TEXT_SIZE]) {
    const clhist_labels *labels = &axis->category.labels;
    uint64_t first = first_used_cell(axis);
    if (cell < first || cell - first >= labels->count)
        return NULL;
    uint64_t bin = cell - first;
    if (labels->type == CLHIST_LABELS_TEXT)
        return labels->strings[bin];
    if (labels->type == CLHIST_LABELS_BOOL)
        return ((const int64_t *)labels->values.data)[bin] ? "True" : "False";
    if (labels->type == CLHIST_LABELS_REAL)
        format_double(digits, ((const double *)labels->values.data)[bin]);
    else
        format_integer(digits, ((const int64_t *)labels->values.data)[bin]);
    return digits;
}
