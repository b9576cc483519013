#include "cli/run.h"

#include "cli/commands/commands.h"
#include "cli/options/help.h"
#include "cli/options/parse.h"
#include "cli/options/remedies.h"
#include "cli/options/suggest.h"
#include "io/write/file.h"

#include <unistd.h>

static bool run_command(const cli_options *options, const team *members, failure *error) {
    if (members && options->command != COMMAND_FILE && options->command != COMMAND_DESCRIBE &&
        (options->command != COMMAND_STATS || options->reduced_axes))
        return fail_usage(
            error,
            "several processes can only make a histogram of files, or stats of their columns, "
            "or describe them; run anything else with clhist itself");
    switch (options->command) {
    case COMMAND_GENERATE:
        return generated_run(options, error);
    case COMMAND_DEVICES:
        return devices_run(options, error);
    case COMMAND_DESCRIBE:
        return describe_run(options, members, error);
    case COMMAND_STATS:
        return stats_run(options, members, error);
    case COMMAND_SHOW:
        return show_run(options, error);
    case COMMAND_MERGE:
        return merge_run(options, error);
    case COMMAND_BENCH:
        return bench_run(options, error);
    default:
        return histogram_run(options, members, error);
    }
}

static bool dispatch(const cli_options *options, const team *members, failure *error) {
    if (!options->help && !options->version && !options->usage)
        return run_command(options, members, error);
    bool speaks = team_writes(members);
    if (speaks && options->help)
        help_print(stdout, options->command);
    else if (speaks && options->version)
        printf("clhist %s\n", clhist_version());
    else if (speaks)
        help_print_usage(stderr);
    return !options->usage || fail_usage(error, "%s", "");
}

static void suit_team(cli_options *options, const team *members) {
    if (!options->threads)
        options->threads = members->threads;
    /* Launchers give their processes a terminal even when their own output goes to a file. */
    for (; options; options = options->next)
        if (!options->format && options->outputs.count == 0)
            options->format = "csv";
}

bool cli_run(int argc, char **argv, const team *members, failure *error) {
    output_files_handle_signals();
    cli_options options;
    bool ok = options_parse(argc, argv, !isatty(STDIN_FILENO), &options, error);
    if (members)
        suit_team(&options, members);
    ok = ok && dispatch(&options, members, error);
    if (!ok) {
        remedies_add(error);
        suggest_command(&options, error);
    }
    options_free(&options);
    /* Flushed after a failure too, so that the message comes last. */
    if ((fflush(stdout) != 0 || ferror(stdout)) && ok)
        return fail_errno(error, "cannot write standard output");
    return ok;
}
