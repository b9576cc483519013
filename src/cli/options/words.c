/* getopt_long() is not used because it accepts abbreviations, which later options would break. */
#include "cli/options/words.h"

#include "cli/options/suggest.h"

#include <stdio.h>
#include <string.h>

word_reader words_start(int argc, char **argv) {
    return (word_reader){.next = argv + (argc > 0), .end = argv + argc};
}

static bool fail_unknown(span name, failure *error) {
    const char *nearest = suggest_option(name);
    if (nearest)
        return fail_usage(error, "there is no option --%.*s; did you mean --%s?", SPAN_SHOWN(name),
                          nearest);
    return fail_usage(error, "there is no option --%.*s; see clhist --help", SPAN_SHOWN(name));
}

static bool take_argument(word_reader *reader, word *read, failure *error) {
    if (!read->option->argument || read->text)
        return true;
    if (reader->next == reader->end)
        return fail_usage(error, "%s needs a value: %s %s", read->typed, read->typed,
                          read->option->argument);
    read->text = *reader->next++;
    return true;
}

static bool read_long(word_reader *reader, const char *text, word *read, failure *error) {
    span name = {text, strcspn(text, "=")};
    const option_entry *option = option_table;
    while (option->name && !span_is(name, option->name))
        option++;
    if (!option->name)
        return fail_unknown(name, error);
    read->option = option;
    snprintf(read->typed, sizeof read->typed, "--%s", option->name);
    if (text[name.length] == '=') {
        if (!option->argument)
            return fail_usage(error, "%s takes no value", read->typed);
        read->text = text + name.length + 1;
    }
    return take_argument(reader, read, error);
}

static bool read_letter(word_reader *reader, word *read, failure *error) {
    char letter = *reader->letters++;
    const option_entry *option = option_table;
    while (option->name && option->letter != letter)
        option++;
    if (!option->name)
        return fail_usage(error, "there is no option -%c; see clhist --help", letter);
    read->option = option;
    snprintf(read->typed, sizeof read->typed, "-%c", letter);
    if (option->argument && *reader->letters) {
        read->text = reader->letters;
        reader->letters = NULL;
    }
    return take_argument(reader, read, error);
}

bool words_next(word_reader *reader, word *read, failure *error) {
    *read = (word){0};
    if (reader->letters && *reader->letters)
        return read_letter(reader, read, error);
    if (!reader->options_ended && reader->next < reader->end && strcmp(*reader->next, "--") == 0) {
        reader->options_ended = true;
        reader->next++;
    }
    if (reader->next == reader->end)
        return true;
    const char *text = *reader->next++;
    if (reader->options_ended || text[0] != '-' || text[1] == '\0') {
        read->text = text;
        return true;
    }
    if (text[1] == '-')
        return read_long(reader, text + 2, read, error);
    reader->letters = text + 1;
    return read_letter(reader, read, error);
}
