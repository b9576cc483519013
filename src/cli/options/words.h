/* Splits the command line into options and operands. */
#ifndef CLI_OPTIONS_WORDS_H
#define CLI_OPTIONS_WORDS_H

#include "cli/options/table.h"
#include "io/error.h"

typedef struct word_reader {
    char **next, **end;
    const char *letters; /* what is left of a word such as -sw */
    bool options_ended;  /* by "--" */
} word_reader;

typedef struct word {
    const option_entry *option; /* the first entry of its name; NULL for an operand */
    const char *text;           /* the operand, or the option's argument */
    char typed[40];             /* "-b" or "--bins" */
} word;

word_reader words_start(int argc, char **argv);

/* At the end, `read` has neither an option nor text. */
bool words_next(word_reader *reader, word *read, failure *error);

#endif
