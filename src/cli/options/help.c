#include "cli/options/help.h"

#include "cli/options/arguments.h"
#include "cli/options/table.h"

enum {
    LINE_WIDTH = 80,
    HELP_COLUMN = 28
};

static const char main_examples[] =
    "  clhist events.csv -c mass -b 60 -r 60:120\n"
    "  clhist events.csv -c eta,phi --weight-column weight -o map.png\n"
    "  clhist events.csv -c mass,charge -b mass=30 -b charge=int -o result.npz\n"
    "  clhist --device gpu --dims 3\n";

static const char *const examples[COMMAND_COUNT] = {
    [COMMAND_FILE] = main_examples,
    [COMMAND_GENERATE] = main_examples,
    [COMMAND_DEVICES] = "  clhist devices --check --device gpu\n",
    [COMMAND_STATS] = "  clhist stats events.csv -c mass,pt --where charge=1:1\n"
                      "  clhist stats frames.npy --axis 1,2\n",
    [COMMAND_SHOW] = "  clhist show result.npz --project mass --rebin 2 -o mass.png\n",
    [COMMAND_MERGE] = "  clhist merge run1.npz run2.npz -o both.npz\n",
    [COMMAND_BENCH] = "  clhist bench --outdir results\n"
                      "  clhist bench --dims 2 -d 1e6,1e8 -b 1000 --device gpu --no-serial\n"};

static const char notes[] =
    "-b, --bin-width, -r, --edges and --rebin take COL= in front, to set one axis.\n"
    "With no file and no pipe, --device runs a check on generated data.\n"
    "clhist COMMAND --help lists the options of a command.\n\n";

static const char statuses[] =
    "Exit status: 0 done; 1 bad input or an I/O failure; 2 wrong usage;\n"
    "3 no such device, or it failed; 4 a check found a difference.\n";

static void print_item(FILE *out, const char *label, const char *text) {
    int column = fprintf(out, "  %s", label);
    span rest = span_of(text);
    bool first = true;
    for (span part; span_next(&rest, ' ', &part); first = false) {
        if (first ? column + 2 > HELP_COLUMN : column + 1 + (int)part.length > LINE_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "",
                          (int)part.length, part.text);
    }
    fputc('\n', out);
}

static void print_form(FILE *out, cli_command command) {
    const command_entry *entry = &command_table[command];
    char label[64] = "clhist";
    if (entry->name)
        text_append(label, sizeof label, " %s", entry->name);
    if (entry->operands[0] || !entry->name)
        text_append(label, sizeof label, " %s", entry->operands[0] ? entry->operands : "--dims D");
    print_item(out, label, entry->summary);
}

static void print_forms(FILE *out) {
    fputs("Usage:\n", out);
    for (cli_command command = 0; command < COMMAND_COUNT; command++)
        print_form(out, command);
}

static void print_option(FILE *out, const option_entry *option) {
    char label[64] = "", choices[512] = "";
    if (option->letter)
        text_append(label, sizeof label, "-%c, ", option->letter);
    text_append(label, sizeof label, "--%s", option->name);
    if (option->argument)
        text_append(label, sizeof label, " %s", option->argument);
    print_item(out, label, option->help);
    for (uint32_t i = 0; option_choice(option, i); i++)
        text_append(choices, sizeof choices, "%s%s", i > 0 ? " | " : "", option_choice(option, i));
    if (choices[0])
        print_item(out, "", choices);
}

static bool is_listed(const option_entry *option, cli_command command) {
    if (command_table[command].name)
        return option_serves(option, command);
    return option_serves(option, COMMAND_FILE) || option_serves(option, COMMAND_GENERATE);
}

void help_print_usage(FILE *out) {
    print_forms(out);
    fprintf(out, "\nExamples:\n%s\nclhist --help lists the options.\n", main_examples);
}

static void print_group(FILE *out, cli_command command, option_group group) {
    bool shorthands = command == COMMAND_BENCH && group == GROUP_GENERATED;
    const char *title = shorthands ? "As with generated data" : option_group_titles[group];
    for (const option_entry *option = option_table; option->name; option++) {
        if (option->group != group || !is_listed(option, command))
            continue;
        if (title)
            fprintf(out, "\n%s:\n", title);
        title = NULL;
        print_option(out, option);
    }
}

void help_print(FILE *out, cli_command command) {
    bool named = command_table[command].name;
    if (named) {
        fputs("Usage:\n", out);
        print_form(out, command);
    } else {
        fputs("Exact histograms on any OpenCL device.\n\n", out);
        print_forms(out);
    }
    if (examples[command])
        fprintf(out, "\nExamples:\n%s", examples[command]);
    for (option_group group = 0; group < GROUP_COUNT; group++)
        print_group(out, command, group);
    fprintf(out, "\n%s%s", named ? "" : notes, statuses);
}
