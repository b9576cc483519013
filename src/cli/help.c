#include "cli/help.h"

#include "cli/option_table.h"
#include "cli/values.h"

enum {
    LINE_WIDTH = 80,
    HELP_COLUMN = 28
};

static const char examples[] = "Examples:\n"
                               "  clhist events.csv -c mass -b 60 -r 60:120\n"
                               "  clhist events.csv -c eta,phi --weight-column weight -o map.png\n"
                               "  clhist --device gpu --dims 3\n";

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
        append_text(label, sizeof label, " %s", entry->name);
    if (entry->operands[0] || !entry->name)
        append_text(label, sizeof label, " %s", entry->operands[0] ? entry->operands : "--dims D");
    print_item(out, label, entry->summary);
}

static void print_forms(FILE *out) {
    fputs("Usage:\n", out);
    for (cli_command command = 0; command < COMMAND_COUNT; command++)
        print_form(out, command);
}

static void print_option(FILE *out, const option_entry *option) {
    char label[64] = "", text[512] = "";
    if (option->letter)
        append_text(label, sizeof label, "-%c, ", option->letter);
    append_text(label, sizeof label, "--%s", option->name);
    if (option->argument)
        append_text(label, sizeof label, " %s", option->argument);
    append_text(text, sizeof text, "%s", option->help);
    for (uint32_t i = 0; option_choice(option, i); i++)
        append_text(text, sizeof text, "%s%s%s", i > 0 ? ", " : " [", option_choice(option, i),
                    option_choice(option, i + 1) ? "" : "]");
    print_item(out, label, text);
}

static bool is_listed(const option_entry *option, cli_command command) {
    if (command_table[command].name)
        return option_serves(option, command);
    return option_serves(option, COMMAND_FILE) || option_serves(option, COMMAND_GENERATE);
}

void help_print_usage(FILE *out) {
    print_forms(out);
    fprintf(out, "\n%s\nclhist --help lists the options.\n", examples);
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
    option_group group = GROUP_COUNT;
    for (const option_entry *option = option_table; option->name; option++) {
        if (!is_listed(option, command))
            continue;
        if (option->group != group)
            fprintf(out, "\n%s:\n", option_group_titles[option->group]);
        group = option->group;
        print_option(out, option);
    }
    if (!named)
        fprintf(out,
                "\n-b, -r, --edges and --rebin can be repeated with COL= in front, to set one axis."
                "\nclhist COMMAND --help lists the options of a command.\n\n%s",
                examples);
    fprintf(out, "\n%s", statuses);
}
