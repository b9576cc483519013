/* The histograms of a column of numbers or times, which need its range from the first pass. */
#ifndef CLI_DESCRIBE_SHAPES_H
#define CLI_DESCRIBE_SHAPES_H

#include "cli/describe/counter.h"
#include "cli/steps/axis_range.h"
#include "io/describe/description.h"

typedef enum shape_use {
    SHAPE_SPARKLINE,
    SHAPE_PICTURE,
    SHAPE_LOW_MARK, /* whether an extreme such as -999 stands apart */
    SHAPE_HIGH_MARK,
    SHAPE_USES
} shape_use;

/* Zero it to start. */
typedef struct shapes {
    counter counters[SHAPE_USES];
} shapes;

/* `seen` is of all the shares. The column has its type and its tick. */
bool shapes_create(shapes *self, const survey_setting *setting, const axis_range *seen,
                   const column_description *column, failure *error);

bool shapes_fill(shapes *self, clhist_column values, uint64_t rows, failure *error);

/* Once the column has its figures. The first process gets its shape, picture and notes. */
bool shapes_finish(shapes *self, const survey_setting *setting, column_description *column,
                   failure *error);

void shapes_free(shapes *self);

#endif
