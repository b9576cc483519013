#include "cli/steps/outdir.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool outdir_path(const char *folder, const char *name, char path[PATH_MAX], failure *error) {
    if (!folder[0])
        return fail_usage(error, "--outdir needs the name of a folder");
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    return snprintf(path, PATH_MAX, "%s%s%s", folder, slash, name) < PATH_MAX ||
           fail_usage(error, "--outdir: the path is too long");
}

bool outdir_create(const char *folder, failure *error) {
    char path[PATH_MAX];
    if (!outdir_path(folder, "", path, error))
        return false;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return fail_errno(error, "cannot create the folder %s", path);
        *slash = '/';
    }
    struct stat status; /* with the slash at the end, this fails for anything but a folder */
    return stat(path, &status) == 0 || fail_errno(error, "cannot create the folder %s", folder);
}
