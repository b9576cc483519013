#include "io/read/file_list.h"

#include <string.h>
#include <unistd.h>

/* The files lie end to end, each as long as there are shares, and every share takes an equal
 * stretch. So it has whole files where they are many, and part of one where they are few. */
file_share file_list_share(const file_list *files, size_t index) {
    uint64_t whole = files->share_count ? files->share_count : 1, origin = index * whole;
    uint64_t start = (uint64_t)files->share_index * files->count;
    uint64_t end = start + files->count;
    start = start > origin ? start : origin;
    end = end < origin + whole ? end : origin + whole;
    return start < end ? (file_share){start - origin, end - origin, whole} : (file_share){0};
}

bool file_list_measure(const file_list *files, size_t index, double *bytes, failure *error) {
    const char *path = files->paths[index];
    struct stat found;
    bool is_standard_input = strcmp(path, "-") == 0;
    if (is_standard_input ? fstat(STDIN_FILENO, &found) : stat(path, &found))
        return fail_errno(error, "cannot open %s", stream_path_name(path));
    if (S_ISDIR(found.st_mode))
        return fail_input(error, "%s is a folder; name the files in it", path);
    if (files->share_count > 1 && (is_standard_input || !S_ISREG(found.st_mode)))
        return fail_usage(error, "several processes cannot share %s; save it to a file first",
                          stream_path_name(path));
    *bytes = S_ISREG(found.st_mode) ? (double)found.st_size : 0;
    return true;
}
