#include "io/read/folders.h"

#include "io/read/bounds.h"
#include "io/read/formats/formats.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static bool append(path_list *list, const char *path, failure *error) {
    if (!buffer_reserve(&list->memory, list->count + 1, sizeof *list->paths, error))
        return false;
    list->paths = list->memory.data;
    return (list->paths[list->count++] = strdup(path)) || fail_memory(error);
}

static bool is_folder(const char *path) {
    struct stat found;
    return strcmp(path, "-") != 0 && stat(path, &found) == 0 && S_ISDIR(found.st_mode);
}

static int is_listed(const struct dirent *entry) {
    return *entry->d_name != '.' && *entry->d_name != '_';
}

static bool add_folder(path_list *list, const char *folder, int depth, failure *error) {
    if (depth > MAX_NESTING)
        return fail_input(error, "%s is more than %d folders deep", folder, MAX_NESTING);
    struct dirent **entries;
    int count = scandir(folder, &entries, is_listed, versionsort);
    if (count < 0)
        return fail_errno(error, "cannot open %s", folder);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + NAME_MAX + 2];
        snprintf(path, sizeof path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                 entries[i]->d_name);
        ok = ok && (is_folder(path) ? add_folder(list, path, depth + 1, error)
                                    : append(list, path, error));
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

/* Any other folder is more likely a slip than a data set. */
bool path_list_add(path_list *list, const char *path, failure *error) {
    if (!is_folder(path))
        return append(list, path, error);
    size_t first = list->count;
    if (!add_folder(list, path, 0, error))
        return false;
    for (size_t i = first; i < list->count; i++)
        if (!format_is_part_of_folder(list->paths[i]))
            return fail_input(error,
                              "%s is a folder, and %s is neither Parquet nor Arrow; name the files "
                              "in it",
                              path, list->paths[i]);
    return list->count > first || fail_input(error, "%s is a folder with no files in it", path);
}

void path_list_free(path_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->memory.data);
}
