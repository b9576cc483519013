#include "io/read/formats/arrow/load.h"

#include "io/read/loaded.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NAME_OF(symbol) LOADED_QUOTE(symbol)

/* In a build folder, and once installed. */
static const char *const places[] = {"plugins/arrow.so", "../lib/clhist/arrow.so"};

const arrow_plugin *arrow_load(const char *format, failure *error) {
    static const arrow_plugin *loaded;
    char program[PATH_MAX] = "", path[PATH_MAX + 32];
    const char *slash = loaded || readlink("/proc/self/exe", program, sizeof program - 1) < 0
                            ? NULL
                            : strrchr(program, '/');
    for (size_t i = 0; slash && !loaded && i < sizeof places / sizeof *places; i++) {
        snprintf(path, sizeof path, "%.*s/%s", (int)(slash - program), program, places[i]);
        if (access(path, F_OK) != 0)
            continue;
        void *library = dlopen(path, RTLD_LAZY);
        if (!library || !(loaded = dlsym(library, NAME_OF(ARROW_PLUGIN)))) {
            failure_set(error, STATUS_BAD_INPUT,
                        "%s input needs a plug-in that cannot be loaded: %s", format, dlerror());
            return NULL;
        }
    }
    if (!loaded)
        failure_set(error, STATUS_BAD_INPUT,
                    "%s input needs the Arrow plug-in, and this clhist was built without it; run "
                    "make arrow in its source folder, and install it again",
                    format);
    return loaded;
}
