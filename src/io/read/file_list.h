/* The files of one data set, and the share of them that this process reads. */
#ifndef IO_READ_FILE_LIST_H
#define IO_READ_FILE_LIST_H

#include "io/read/reader.h"

typedef struct file_list {
    const char *const *paths; /* at least one; "-" is standard input */
    size_t count;
    uint32_t share_index, share_count; /* the shares together hold each row once; 0 means one */
} file_list;

/* All zeros if the share has none of this file. */
file_share file_list_share(const file_list *files, size_t index);

/* A file's size, or 0 for a pipe. Fails for what cannot be read or shared. */
bool file_list_measure(const file_list *files, size_t index, double *bytes, failure *error);

#endif
