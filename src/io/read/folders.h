/* A folder of Parquet or Arrow files, as their writers leave one, stands for the files in it. */
#ifndef IO_READ_FOLDERS_H
#define IO_READ_FOLDERS_H

#include "io/buffer.h"

/* Zero it to start, and free it even after a failure. */
typedef struct path_list {
    size_t count;
    char **paths;
    buffer memory;
} path_list;

/* Adds the path; or for such a folder, its files at any depth in the order of their names, but for
 * those whose names start with '.' or '_'. */
bool path_list_add(path_list *list, const char *path, failure *error);
void path_list_free(path_list *list);

#endif
