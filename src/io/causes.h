/* What went wrong, where an option of the command would mend it. The layers below the command know
 * no option's name: they give one of these, and cli/remedies.c has the words for each. A comment
 * says what the cause's argument is, if it has one. */
#ifndef IO_CAUSES_H
#define IO_CAUSES_H

typedef enum cause_code {
    /* Saved results, writers and plots */
    CAUSE_NOT_A_SAVED_RESULT,

    CAUSE_COUNT
} cause_code;

#endif
