/* Makes the man page and the bash completion: copies standard input to standard output, and
 * replaces each marker line with what the command's option table says. */
#include "cli/options/table.h"

#include <stdio.h>
#include <string.h>

static void print_roff(const char *text) {
    for (; *text; text++) {
        if (*text == '-' || *text == '\\' || *text == '^')
            fputs(*text == '-' ? "\\-" : *text == '^' ? "\\(ha" : "\\e", stdout);
        else
            putchar(*text);
    }
}

static void print_choices(const option_entry *option, const char *separator) {
    for (uint32_t i = 0; option_choice(option, i); i++)
        printf("%s%s", i > 0 ? separator : "", option_choice(option, i));
}

static void print_man_commands(void) {
    for (const command_entry *entry = command_table; entry < command_table + COMMAND_COUNT;
         entry++) {
        printf(".TP\n\\fBclhist%s%s\\fR [\\fIoptions\\fR] \\fI%s\\fR\n\\&", entry->name ? " " : "",
               entry->name ? entry->name : "", entry->operands);
        print_roff(entry->summary);
        putchar('\n');
    }
}

static void print_man_option(const option_entry *option) {
    fputs(".TP\n", stdout);
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    fputs("\\fB\\-\\-", stdout);
    print_roff(option->name);
    printf("\\fR \\fI%s\\fR\n\\&", option->argument ? option->argument : "");
    print_roff(option->help);
    if (option_choice(option, 0)) {
        fputs("\n.br\nValues: ", stdout);
        print_choices(option, ", ");
    }
    const char *separator = "\n.br\nFor: ";
    for (cli_command command = 0; command < COMMAND_COUNT; command++) {
        if (!option_serves(option, command) || option->group == GROUP_BENCH)
            continue;
        printf("%s%s", separator,
               command == COMMAND_FILE       ? "files"
               : command == COMMAND_GENERATE ? "generated data"
                                             : command_table[command].name);
        separator = ", ";
    }
    putchar('\n');
}

static void print_man_options(void) {
    for (const option_entry *option = option_table; option->name; option++) {
        if (option == option_table || option->group != option[-1].group)
            printf(".SS %s\n", option_group_titles[option->group]);
        print_man_option(option);
    }
}

/* The two modes that have no word of their own share the key "clhist". */
static const char *bash_key(cli_command command) {
    return command_table[command].name ? command_table[command].name : "clhist";
}

static void print_bash_argument(cli_command command, const option_entry *option) {
    printf("        '%s --%s'", bash_key(command), option->name);
    if (option->letter)
        printf(" | '%s -%c'", bash_key(command), option->letter);
    printf(") argument='%s' choices='", option->argument);
    print_choices(option, " ");
    puts("' ;;");
}

static void print_bash_arguments(void) {
    for (cli_command command = 0; command < COMMAND_COUNT; command++)
        for (const option_entry *option = option_table; option->name; option++)
            if (option->argument && option_serves(option, command) &&
                !(command == COMMAND_GENERATE && option_serves(option, COMMAND_FILE)))
                print_bash_argument(command, option);
}

static void print_bash_options(void) {
    for (cli_command command = 0; command < COMMAND_COUNT; command++) {
        printf("    options[%s]+='", bash_key(command));
        for (const option_entry *option = option_table; option->name; option++)
            if (option_serves(option, command))
                printf(" --%s", option->name);
        puts("'");
    }
}

static const struct marker {
    const char *line;
    void (*print)(void);
} markers[] = {{"@MAN_COMMANDS@\n", print_man_commands},
               {"@MAN_OPTIONS@\n", print_man_options},
               {"@BASH_OPTIONS@\n", print_bash_options},
               {"@BASH_ARGUMENTS@\n", print_bash_arguments},
               {NULL}};

int main(void) {
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        const struct marker *marker = markers;
        while (marker->line && strcmp(line, marker->line) != 0)
            marker++;
        if (marker->line)
            marker->print();
        else
            fputs(line, stdout);
    }
    return fflush(stdout) != 0 || ferror(stdout) || ferror(stdin);
}
