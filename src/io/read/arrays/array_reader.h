/* The reader of every format that holds arrays: it gives their chosen columns side by side. */
#ifndef IO_READ_ARRAYS_ARRAY_READER_H
#define IO_READ_ARRAYS_ARRAY_READER_H

#include "io/read/arrays/array_file.h"
#include "io/read/reader.h"

extern const reader_methods array_reader_methods;

#endif
