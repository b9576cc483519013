#include "cli/options/suggest.h"

#include "cli/options/saved.h"
#include "cli/options/table.h"
#include "io/read/names.h"

#include <string.h>
#include <sys/stat.h>

const char *suggest_option(span typed) {
    const char *nearest = NULL;
    size_t least = 3;
    for (const option_entry *option = option_table; option->name && typed.length > 2; option++) {
        bool abbreviated = strncmp(option->name, typed.text, typed.length) == 0;
        size_t distance =
            abbreviated ? 1 : names_distance((typed_name){typed.text, typed.length}, option->name);
        if (distance < least || (nearest && distance == least && nearest[0] != typed.text[0])) {
            least = distance;
            nearest = option->name;
        }
    }
    return nearest;
}

static const char *nearest_command(const char *typed) {
    static const char *const synonyms[][2] = {
        {"help", "--help"}, {"version", "--version"}, {"benchmark", "bench"}, {"plot", "show"}};
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++)
        if (strcmp(typed, synonyms[i][0]) == 0)
            return synonyms[i][1];
    for (const command_entry *entry = command_table; entry < command_table + COMMAND_COUNT; entry++)
        if (entry->name && names_distance(name_of_all(typed), entry->name) == 1)
            return entry->name;
    return NULL;
}

static bool is_saved_result(const char *path) {
    result saved;
    failure unused;
    if (!saved_load(path, &saved, &unused))
        return false;
    clhist_histogram_destroy(saved.histogram);
    return true;
}

void suggest_command(const cli_options *options, failure *error) {
    if (options->command != COMMAND_FILE || options->files.count == 0)
        return;
    const char *typed = options->files.items[0], *meant = nearest_command(typed);
    struct stat file;
    bool exists = stat(typed, &file) == 0;
    if (meant && !exists)
        failure_set(error, error->status, "%s\nDid you mean clhist %s?", error->message, meant);
    else if (exists && S_ISREG(file.st_mode) && strcmp(typed, "-") != 0 &&
             options->columns.count == 0 && !options->dataset && is_saved_result(typed))
        failure_set(error, STATUS_USAGE, "%s is a saved result; did you mean clhist %s?", typed,
                    options->files.count > 1 ? "merge" : "show");
}
