/* A file's one array in one piece, with its shape and strides. */
#ifndef IO_READ_WHOLE_ARRAY_H
#define IO_READ_WHOLE_ARRAY_H

#include "io/read/options.h"

typedef struct whole_array whole_array;

/* `array` is valid until it is closed. Closing NULL does nothing. */
bool whole_array_open(const char *path, const read_options *options, whole_array **opened,
                      clhist_array *array, failure *error);
void whole_array_close(whole_array *self);

/* After reading it: fails if the file changed meanwhile. */
bool whole_array_check(const whole_array *self, failure *error);

#endif
