/* The words are read twice: once to choose the mode, which decides what an option means, and once
 * for their values. */
#include "cli/options/parse.h"

#include "cli/options/arguments.h"
#include "cli/options/conflicts.h"
#include "cli/options/words.h"
#include "io/result/result.h"

#include <stdlib.h>
#include <string.h>

#define MEMBER(member) offsetof(cli_options, member)

/* What the first reading finds. */
typedef struct survey {
    cli_command named;
    size_t operands; /* without the command's name */
    bool help, version, test;
    bool input_option, generator_option, device;
} survey;

static cli_command command_named(const char *text) {
    for (cli_command command = 0; command < COMMAND_COUNT; command++)
        if (command_table[command].name && strcmp(text, command_table[command].name) == 0)
            return command;
    return COMMAND_FILE;
}

static void survey_option(survey *found, const option_entry *option) {
    found->help |= option->offset == MEMBER(help);
    found->version |= option->offset == MEMBER(version);
    found->test |= option->offset == MEMBER(test);
    found->device |= option->offset == MEMBER(device);
    if (option->offset == MEMBER(dims) || option->group == GROUP_GENERATED)
        found->generator_option = true;
    else if (option->group == GROUP_COLUMNS || option->group == GROUP_READING)
        found->input_option = true;
}

static bool survey_words(word_reader reader, survey *found, failure *error) {
    bool first_operand = true;
    for (word read; words_next(&reader, &read, error);) {
        if (read.option) {
            survey_option(found, read.option);
        } else if (read.text) {
            if (first_operand && !reader.options_ended)
                found->named = command_named(read.text);
            found->operands += !first_operand || found->named == COMMAND_FILE;
            first_operand = false;
        } else {
            return true;
        }
    }
    return false;
}

static cli_command choose_command(const survey *found, bool piped) {
    if (found->named != COMMAND_FILE)
        return found->named;
    if (found->test && found->operands == 0)
        return COMMAND_BENCH;
    if (found->operands > 0 || found->input_option)
        return COMMAND_FILE;
    return found->generator_option || (found->device && !piped) ? COMMAND_GENERATE : COMMAND_FILE;
}

static const option_entry *entry_for(const option_entry *first, cli_command command) {
    for (const option_entry *option = first; option->name; option++)
        if (strcmp(option->name, first->name) == 0 && option_serves(option, command))
            return option;
    return NULL;
}

static bool fail_misplaced(const word *read, cli_command command, failure *error) {
    const option_entry *option = read->option;
    const char *name = command_table[command].name;
    if (command == COMMAND_FILE && option->meant)
        return fail_usage(error, "%s is for generated data, not for input; did you mean %s?",
                          read->typed, option->meant);
    if (command == COMMAND_FILE && option->group == GROUP_GENERATED)
        return fail_usage(error, "%s is for generated data, not for input; leave it out",
                          read->typed);
    if (name)
        return fail_usage(error, "%s does not apply to clhist %s; see clhist %s --help",
                          read->typed, name, name);
    cli_command served = COMMAND_DESCRIBE;
    while (served < COMMAND_BENCH && !entry_for(option, served))
        served++;
    return fail_usage(error, "%s is for clhist %s", read->typed, command_table[served].name);
}

static bool list_add(text_list *list, const char *text, failure *error) {
    if ((list->count & (list->count - 1)) == 0) { /* the capacity is the next power of two */
        const char **items =
            reallocarray(list->items, list->count ? 2 * list->count : 1, sizeof *items);
        if (!items)
            return fail_memory(error);
        list->items = items;
    }
    list->items[list->count++] = text;
    return true;
}

static bool parse_character(const word *read, char *character, failure *error) {
    if (strcmp(read->text, "tab") == 0 || strcmp(read->text, "\\t") == 0)
        *character = '\t';
    else if (strcmp(read->text, "space") == 0)
        *character = ' ';
    else if (strlen(read->text) == 1)
        *character = read->text[0];
    else
        return fail_usage(error, "%s: '%.80s' is not one ASCII character", read->typed, read->text);
    return true;
}

static bool parse_seconds(const word *read, double *seconds, failure *error) {
    if (!parse_real(read->typed, span_of(read->text), seconds, error))
        return false;
    return (*seconds > 0 && *seconds <= 86400) ||
           fail_usage(error, "%s: '%.80s' is not a time above 0 and up to 86400 seconds",
                      read->typed, read->text);
}

static bool parse_statistic(const word *read, cli_options *options, failure *error) {
    clhist_statistic statistic;
    options->percentile = 0;
    if (!statistic_parse(read->text, &statistic, &options->percentile) || !statistic)
        return parse_choice(read->typed, span_of(read->text), statistic_names, &options->statistic,
                            error);
    options->statistic = (int)statistic;
    return true;
}

static bool store(const option_entry *option, const word *read, cli_options *options,
                  failure *error) {
    void *member = (char *)options + option->offset;
    if (!read->text) {
        *(bool *)member = true;
        return true;
    }
    if (option->offset == MEMBER(group_column) && options->group_column)
        return fail_usage(error, "--by is given twice, and takes one column; name the other in -c");
    span text = span_of(read->text);
    switch (option->kind) {
    case OPTION_LIST:
        return list_add(member, read->text, error);
    case OPTION_COUNT:
        return parse_count(read->typed, text, option->least, option->most, member, error);
    case OPTION_SECONDS:
        return parse_seconds(read, member, error);
    case OPTION_CHARACTER:
        return parse_character(read, member, error);
    case OPTION_CHOICE:
        return parse_choice(read->typed, text, option->choices, member, error);
    case OPTION_STATISTIC:
        return parse_statistic(read, options, error);
    case OPTION_WORD:
        return parse_word(read->typed, text, option->choice_at, member, error);
    default:
        *(const char **)member = read->text;
        return true;
    }
}

static bool store_shared_words(word_reader reader, cli_options *options, bool named,
                               failure *error) {
    for (word read; words_next(&reader, &read, error);) {
        if (read.option) {
            const option_entry *option = entry_for(read.option, options->command);
            if (!option)
                return fail_misplaced(&read, options->command, error);
            if (option_is_shared(option) && !store(option, &read, options, error))
                return false;
        } else if (!read.text) {
            return true;
        } else if (named) {
            named = false;
        } else if (!list_add(&options->files, read.text, error)) {
            return false;
        }
    }
    return false;
}

static bool start_another(cli_options **latest, const cli_options *shared, failure *error) {
    size_t earlier = (*latest)->earlier + 1;
    if (earlier == MAX_HISTOGRAMS)
        return fail_usage(error, "--and: one pass makes up to %d histograms", MAX_HISTOGRAMS);
    cli_options *next = (*latest)->next = malloc(sizeof *next);
    if (!next)
        return fail_memory(error);
    *next = *shared;
    next->earlier = earlier;
    *latest = next;
    return true;
}

static bool store_own_words(word_reader reader, cli_options *options, failure *error) {
    const cli_options shared = *options;
    bool is_blank = false; /* nothing has followed the latest --and */
    for (word read; words_next(&reader, &read, error);) {
        const option_entry *option = read.option ? entry_for(read.option, shared.command) : NULL;
        bool is_end = !option && !read.text, is_and = option && option->kind == OPTION_AND;
        if (is_blank && (is_end || is_and))
            return fail_usage(error, "--and needs the options of another histogram after it, as "
                                     "in --and -c COL -o FILE");
        if (is_end)
            return true;
        if (!option || option_is_shared(option))
            continue;
        is_blank = is_and;
        if (is_and ? !start_another(&options, &shared, error)
                   : !store(option, &read, options, error))
            return false;
    }
    return false;
}

static bool settle_operands(cli_options *options, bool reads_anyway, failure *error) {
    const command_entry *command = &command_table[options->command];
    if (options->files.count > 0 && !command->operands[0])
        return fail_usage(error, "clhist %s reads no files, but was given '%.80s'", command->name,
                          options->files.items[0]);
    if (options->files.count > 0 || !options_read_input(options))
        return true;
    if (reads_anyway)
        return list_add(&options->files, "-", error);
    if (command->name)
        return fail_usage(error, "clhist %s needs a file, or - for standard input", command->name);
    options->usage = true;
    return true;
}

bool options_parse(int argc, char **argv, bool piped, cli_options *options, failure *error) {
    *options = (cli_options){0};
    word_reader reader = words_start(argc, argv);
    survey found = {0};
    if (!survey_words(reader, &found, error))
        return false;
    options->command = choose_command(&found, piped);
    options->help = found.help;
    options->version = found.version;
    return found.help || found.version ||
           (store_shared_words(reader, options, found.named != COMMAND_FILE, error) &&
            settle_operands(options, piped || found.input_option, error) &&
            store_own_words(reader, options, error) && conflicts_check(options, error));
}

static void free_lists(cli_options *options, bool with_shared) {
    for (const option_entry *option = option_table; option->name; option++)
        if (option->kind == OPTION_LIST && (with_shared || !option_is_shared(option))) {
            text_list *list = (text_list *)((char *)options + option->offset);
            free(list->items);
            *list = (text_list){0}; /* two entries may share a list */
        }
}

void options_free(cli_options *options) {
    for (cli_options *later = options->next, *next; later; later = next) {
        next = later->next;
        free_lists(later, false);
        free(later);
    }
    free(options->files.items);
    free_lists(options, true);
    *options = (cli_options){0};
}
