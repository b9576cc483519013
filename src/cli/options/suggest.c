#include "cli/options/suggest.h"

#include "cli/options/saved.h"
#include "cli/options/table.h"

#include <string.h>
#include <sys/stat.h>

enum {
    MAX_NAME_LENGTH = 40
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* How many characters must be added, dropped or replaced. */
static size_t edit_distance(span typed, const char *name) {
    size_t row[MAX_NAME_LENGTH + 1], length = strnlen(name, MAX_NAME_LENGTH);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; i < typed.length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (typed.text[i] != name[j - 1]);
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *suggest_option(span typed) {
    const char *nearest = NULL;
    size_t least = 3;
    for (const option_entry *option = option_table; option->name && typed.length > 2; option++) {
        bool abbreviated = strncmp(option->name, typed.text, typed.length) == 0;
        size_t distance = abbreviated ? 1 : edit_distance(typed, option->name);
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
        if (entry->name && edit_distance(span_of(typed), entry->name) == 1)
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
