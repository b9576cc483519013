/* Tells a file's format from its first bytes, never from its name. */
#ifndef IO_READ_FORMATS_FORMATS_H
#define IO_READ_FORMATS_FORMATS_H

#include "io/read/reader.h"

/* Opens the file, undoes its compression, and refuses options that its format would ignore. Beside
 * other files, those for text may be meant for them. There is no stream after a failure. */
bool format_detect(const char *path, const read_options *options, bool is_only_file,
                   byte_stream **stream, const input_format **format, failure *error);

/* Whether it is in a format whose writers divide a data set over a folder of files. */
bool format_is_part_of_folder(const char *path);

#endif
