/* Every command and option, once. Parsing, --help, the man page and completion all walk these. */
#ifndef CLI_OPTIONS_TABLE_H
#define CLI_OPTIONS_TABLE_H

#include "cli/options/options.h"

typedef struct command_entry {
    const char *name;     /* NULL for the two modes that have no word of their own */
    const char *operands; /* such as "FILE..."; empty if it takes none */
    const char *summary;
} command_entry;

extern const command_entry command_table[COMMAND_COUNT];

/* The type of the member of cli_options that an option sets. */
typedef enum option_kind {
    OPTION_FLAG,      /* bool */
    OPTION_TEXT,      /* const char * */
    OPTION_LIST,      /* text_list: the option can be repeated */
    OPTION_COUNT,     /* uint64_t, from `least` to `most` */
    OPTION_SECONDS,   /* double, above zero */
    OPTION_CHARACTER, /* char */
    OPTION_CHOICE,    /* int: the position among the choices, from 1 */
    OPTION_STATISTIC, /* int: a clhist_statistic; it also sets `percentile` */
    OPTION_WORD,      /* const char *: one of the choices */
    OPTION_AND        /* cli_options *: the options after it are another histogram's */
} option_kind;

/* In the order that help lists them: what most people need comes first. */
typedef enum option_group {
    GROUP_COLUMNS,
    GROUP_BINNING,
    GROUP_OUTPUT,
    GROUP_SHAPING,
    GROUP_READING,
    GROUP_BENCH,
    GROUP_RUNNING,
    GROUP_GENERATED,
    GROUP_COUNT
} option_group;

extern const char *const option_group_titles[GROUP_COUNT];

/* Entries may share a name if they serve different commands and agree on taking an argument. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that the table reads. */
typedef struct option_entry {
    const char *name;     /* without the dashes */
    char letter;          /* or 0 */
    const char *argument; /* NULL for a flag; "FILE", "RESULT" and "DIR" are paths */
    option_group group;
    unsigned commands; /* bit (1 << command) for each cli_command that takes it */
    option_kind kind;
    size_t offset; /* in cli_options */
    const char *help;
    const char *const *choices;               /* read them with option_choice() */
    const char *(*choice_at)(uint32_t index); /* in place of `choices`, for another table's names */
    uint64_t least, most;
    const char *meant; /* what someone who gives it together with input probably wants */
} option_entry;

/* Group by group. Of entries that share a name, the first decides the mode. The entry after the
 * last has no name. */
extern const option_entry option_table[];

bool option_serves(const option_entry *option, cli_command command);

/* Whether it holds for all the histograms of a pass, wherever it stands among the --and's. */
bool option_is_shared(const option_entry *option);

/* The words that an option takes, or suggests if it takes other values too. NULL past the last. */
const char *option_choice(const option_entry *option, uint32_t index);

/* Each list ends with NULL, and is in the order of its enum. */
extern const char *const statistic_names[];    /* from CLHIST_STATISTIC_SUM */
extern const char *const type_names[];         /* from CLHIST_F32 */
extern const char *const distribution_names[]; /* from DISTRIBUTION_NORMAL */
extern const char *const work_names[];
extern const char *const place_names[];
extern const char *const layout_names[];
extern const char *const edge_kind_names[];
extern const char *const weighting_names[];

#endif
