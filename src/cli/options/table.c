#include "cli/options/table.h"

#include "cli/options/arguments.h"
#include "cli/options/formats.h"

const command_entry command_table[COMMAND_COUNT] = {
    [COMMAND_FILE] = {NULL, "FILE...", "one histogram of all the files; - is standard input"},
    [COMMAND_GENERATE] = {NULL, "", "run on generated data and check against serial C"},
    [COMMAND_DESCRIBE] = {"describe", "FILE...", "a first look: a line for every column"},
    [COMMAND_STATS] = {"stats", "FILE...", "count, min, max, sum, mean, std and norms by column"},
    [COMMAND_SHOW] = {"show", "RESULT...", "print, plot, compare or convert saved results"},
    [COMMAND_MERGE] = {"merge", "RESULT...", "add saved results"},
    [COMMAND_DEVICES] = {"devices", "", "list the OpenCL devices and what they support"},
    [COMMAND_BENCH] = {"bench", "", "find out what is fastest on this machine"},
};

const char *const option_group_titles[GROUP_COUNT] = {
    [GROUP_COLUMNS] = "Columns and rows",    [GROUP_BINNING] = "Binning",
    [GROUP_OUTPUT] = "Output and plots",     [GROUP_SHAPING] = "Changing the result",
    [GROUP_READING] = "Reading files",       [GROUP_BENCH] = "Benchmark",
    [GROUP_RUNNING] = "Devices and general", [GROUP_GENERATED] = "Generated data, with no file",
};

const char *const statistic_names[] = {"sum", "mean", "std", "min", "max", "median", "p99", NULL};
const char *const type_names[] = {"f32", "f64", "i8",  "u8",  "i16", "u16",
                                  "i32", "u32", "i64", "u64", NULL};
const char *const distribution_names[] = {"normal", "uniform", "zipf", "sorted", "constant", NULL};
const char *const work_names[] = {"dense", "sparse", "reduce", NULL};
const char *const place_names[] = {"host", "device", NULL};
const char *const layout_names[] = {"rows", "columns", "records", NULL};
const char *const edge_kind_names[] = {"automatic", "given", "regular", "irregular", NULL};
const char *const weighting_names[] = {"none", "fast", "exact", NULL};

static const char *const device_names[] = {"auto", "host", "gpu", "cpu", "serial", "all", NULL};

enum {
    FILES = 1 << COMMAND_FILE,
    GENERATE = 1 << COMMAND_GENERATE,
    DEVICES = 1 << COMMAND_DEVICES,
    DESCRIBE = 1 << COMMAND_DESCRIBE,
    STATS = 1 << COMMAND_STATS,
    SHOW = 1 << COMMAND_SHOW,
    BENCH = 1 << COMMAND_BENCH,
    READERS = FILES | DESCRIBE | STATS,
    BINNERS = FILES | GENERATE,
    WRITERS = BINNERS | SHOW | 1 << COMMAND_MERGE,
    RUNNERS = BINNERS | DESCRIBE | STATS,
    GENERATORS = GENERATE | BENCH,
    ALL = (1 << COMMAND_COUNT) - 1
};

#define SETS(kind, member) OPTION_##kind, offsetof(cli_options, member)

/* clang-format off */
const option_entry option_table[] = {
    {"columns", 'c', "A,B", GROUP_COLUMNS, READERS, SETS(LIST, columns),
     "the columns to use, by name or by number from 1"},
    {"where", 0, "CUT", GROUP_COLUMNS, READERS, SETS(LIST, cuts),
     "keep only some rows: COL=LO:HI, where a limit may be empty, COL=VALUE, COL!=VALUE, or an "
     "expression such as 'x>0 && y<x'; repeatable"},
    {"define", 0, "NAME=EXPR", GROUP_COLUMNS, READERS, SETS(LIST, definitions),
     "a new column, such as 'r=sqrt(x^2+y^2)'; repeatable"},
    {"by", 0, "COL", GROUP_COLUMNS, FILES, SETS(TEXT, group_column),
     "a histogram for each value of this column, as a first axis; plots overlay them"},
    {"weight-column", 0, "COL", GROUP_COLUMNS, FILES, SETS(TEXT, weight_column),
     "weigh each row by this column"},
    {"stat", 0, "NAME", GROUP_COLUMNS, FILES, SETS(STATISTIC, statistic),
     "a statistic of --value-column in each bin; any percentile is named as p99 is", statistic_names},
    {"value-column", 0, "COL", GROUP_COLUMNS, FILES, SETS(TEXT, value_column),
     "the column that --stat is taken of"},
    {"variations", 0, "A,B", GROUP_COLUMNS, FILES, SETS(LIST, variations),
     "a histogram weighted by each of these columns, as a last axis named variation"},
    {"and", 0, NULL, GROUP_COLUMNS, FILES, SETS(AND, next),
     "start another histogram of the same pass, with its own columns, cuts, binning and outputs"},
    {"axis", 0, "A[,B]", GROUP_COLUMNS, STATS, SETS(TEXT, reduced_axes),
     "summarise an array along these axes, numbered from 0 or back from -1"},

    {"bins", 'b', "N[,N...]", GROUP_BINNING, BINNERS, SETS(LIST, bins),
     "one count for all axes, or one each; int gives a bin to each whole number, and auto "
     "round ones that suit the data "
     "(default 64 up to two axes, 16 for three, 8 above)"},
    {"bin-width", 0, "W[,W...]", GROUP_BINNING, FILES, SETS(LIST, widths),
     "edges at the multiples of W, or a step of time such as 15min; it overrides --bins"},
    {"range", 'r', "LO:HI[,...]", GROUP_BINNING, BINNERS, SETS(LIST, ranges),
     "one range for all axes, or one each; a range or a limit may be auto, the default, "
     "and a limit a percentile, as in 1%:99%"},
    {"edges", 0, "E0,E1,...", GROUP_BINNING, BINNERS, SETS(LIST, edges),
     "the edges themselves, or @FILE to read them; they override bins and range"},
    {"log-bins", 0, "COL[,COL...]", GROUP_BINNING, BINNERS, SETS(LIST, log_bins),
     "give these axes logarithmic bins"},
    {"like", 0, "RESULT", GROUP_BINNING, BINNERS, SETS(TEXT, like),
     "use the axes of a saved result, so that the two can be merged"},
    {"variance", 0, NULL, GROUP_BINNING, BINNERS, SETS(FLAG, variance),
     "also give each bin's variance: the sum of its squared weights, or that of a mean"},
    {"exact", 0, NULL, GROUP_BINNING, BINNERS, SETS(FLAG, exact),
     "sum without rounding, for the same bits on every device and in every order"},
    {"flow", 0, NULL, GROUP_BINNING, BINNERS, SETS(FLAG, flow),
     "add an underflow and an overflow bin to each axis"},
    {"sparse", 0, NULL, GROUP_BINNING, BINNERS, SETS(FLAG, sparse),
     "keep only the cells that are filled"},
    {"unique", 0, NULL, GROUP_BINNING, BINNERS, SETS(FLAG, unique),
     "count each distinct value of one column"},

    {"output", 'o', "FILE", GROUP_OUTPUT, WRITERS, SETS(LIST, outputs),
     "write a .csv, .tsv, .json, .npz, .png, .svg or .pdf file; repeatable"},
    {"output", 'o', "FILE", GROUP_OUTPUT, STATS, SETS(LIST, outputs),
     "write a .csv, .tsv or .json file; repeatable"},
    {"output", 'o', "FILE", GROUP_OUTPUT, DESCRIBE, SETS(LIST, outputs),
     "write a .csv, .tsv or .json file, or draw every column in a .png, .svg or .pdf; repeatable"},
    {"format", 0, "FORM", GROUP_OUTPUT, WRITERS | DESCRIBE | STATS, SETS(WORD, format),
     "the form of standard output (default: chart on a terminal, else csv)",
     .choice_at = format_choice},
    {"title", 0, "TEXT", GROUP_OUTPUT, WRITERS | DESCRIBE, SETS(TEXT, title),
     "the title of plots"},
    {"xlabel", 0, "TEXT", GROUP_OUTPUT, WRITERS, SETS(TEXT, x_label),
     "the label of a plot's horizontal axis"},
    {"ylabel", 0, "TEXT", GROUP_OUTPUT, WRITERS, SETS(TEXT, y_label),
     "the label of its vertical axis"},
    {"log-scale", 0, NULL, GROUP_OUTPUT, WRITERS, SETS(FLAG, log_scale),
     "plot the values on a log scale"},
    {"ratio", 0, NULL, GROUP_OUTPUT, WRITERS, SETS(FLAG, ratio),
     "add a panel with the ratio of each group or result to the first"},
    {"label", 0, "A,B", GROUP_OUTPUT, SHOW, SETS(LIST, labels),
     "what the legend calls each result (default: its file's name)"},
    {"size", 0, "WxH", GROUP_OUTPUT, WRITERS | DESCRIBE, SETS(TEXT, size),
     "the size of pictures in pixels, or for print as in 8.6x6cm or 7x4in"},
    {"font", 0, "FAMILY", GROUP_OUTPUT, WRITERS | DESCRIBE, SETS(TEXT, font),
     "the font of pictures (default: DejaVu Sans)"},

    {"slice", 0, "COL=LO:HI", GROUP_SHAPING, WRITERS, SETS(LIST, slices),
     "keep the bins within these limits, or with COL=LABEL one label; repeatable"},
    {"scale", 0, "K", GROUP_SHAPING, WRITERS, SETS(TEXT, scale),
     "multiply the values by K"},
    {"project", 0, "COL[,COL...]", GROUP_SHAPING, WRITERS, SETS(LIST, project),
     "keep these axes and add up along the others"},
    {"rebin", 0, "K[,K...]", GROUP_SHAPING, WRITERS, SETS(LIST, rebin),
     "join K neighbouring bins; K must divide the bins"},
    {"density", 0, NULL, GROUP_SHAPING, WRITERS, SETS(FLAG, density),
     "divide by the total and by each bin's size"},
    {"fraction", 0, NULL, GROUP_SHAPING, WRITERS, SETS(FLAG, fraction),
     "divide by the total in range; with --cumulative, the distribution function"},
    {"cumulative", 0, NULL, GROUP_SHAPING, WRITERS, SETS(FLAG, cumulative),
     "give running sums along every axis"},
    {"separately", 0, NULL, GROUP_SHAPING, WRITERS, SETS(FLAG, separately),
     "take densities, fractions and running sums within each group, to compare shapes"},
    {"percentiles", 'p', "P[,P...]", GROUP_SHAPING, STATS, SETS(LIST, percentiles),
     "also give these percentiles, exactly, such as 50,99.9"},
    {"percentiles", 'p', "P[,P...]", GROUP_SHAPING, SHOW, SETS(LIST, percentiles),
     "give these percentiles, as estimates from the bins, in place of the bins"},

    {"type", 0, "TYPE", GROUP_READING, READERS, SETS(CHOICE, raw_type),
     "read raw little-endian values", type_names},
    {"dims", 0, "D", GROUP_READING, READERS, SETS(COUNT, dims),
     "with --type, the values in a row (default 1)", .least = 1, .most = 65536},
    {"flatten", 0, NULL, GROUP_READING, READERS, SETS(FLAG, flatten),
     "read an array of any shape as one column"},
    {"dataset", 0, "PATH", GROUP_READING, READERS, SETS(TEXT, dataset),
     "the array, group or table inside an HDF5, NetCDF, FITS or .npz file"},
    {"delimiter", 0, "C", GROUP_READING, READERS, SETS(CHARACTER, delimiter),
     "the character between cells, or the word tab or space (default: detected)"},
    {"decimal", 0, "C", GROUP_READING, READERS, SETS(CHARACTER, decimal),
     "the decimal mark, . or , (default: detected)"},
    {"header", 0, NULL, GROUP_READING, READERS, SETS(FLAG, header),
     "the first row names the columns"},
    {"no-header", 0, NULL, GROUP_READING, READERS, SETS(FLAG, no_header),
     "the first row is data"},
    {"skip-lines", 0, "N", GROUP_READING, READERS, SETS(COUNT, skip_lines),
     "ignore the first N lines of each file", .most = UINT64_MAX},
    {"skip-bad-rows", 0, NULL, GROUP_READING, READERS, SETS(FLAG, skip_bad_rows),
     "count unreadable rows as rejected, and go on"},
    {"na", 0, "TEXT[,TEXT]", GROUP_READING, READERS, SETS(LIST, absent_marks),
     "more marks for an absent value, numbers such as -999 too; repeatable"},
    {"time-format", 0, "FORMAT", GROUP_READING, READERS, SETS(LIST, time_formats),
     "for times that are not ISO 8601: as strptime has it, or epoch-s, epoch-ms, epoch-us or "
     "epoch-ns; COL=FORMAT is for one column"},
    {"as-text", 0, "COL[,COL...]", GROUP_READING, READERS, SETS(LIST, text_columns),
     "read these columns as text, whatever they look like"},
    {"encoding", 0, "NAME", GROUP_READING, READERS, SETS(TEXT, encoding),
     "the encoding of text tables: any that iconv -l lists"},
    {"stored-values", 0, NULL, GROUP_READING, READERS, SETS(FLAG, stored_values),
     "do not apply a file's fill values, scale, offset and units of time"},

    {"device", 0, "DEVICE", GROUP_RUNNING, RUNNERS, SETS(TEXT, device),
     "where to run (default: $CLHIST_DEVICE, else auto); host is compiled C on all cores, cpu is "
     "OpenCL on them, serial is plain C on one; part of a name or numbers such as 0,2 work too", device_names},
    {"method", 0, "NAME", GROUP_RUNNING, BINNERS, SETS(WORD, method),
     "force a kernel strategy; see clhist devices", .choice_at = method_choice},
    {"check", 0, NULL, GROUP_RUNNING, RUNNERS, SETS(FLAG, check),
     "also run serial C and compare; a difference gives exit status 4"},
    {"check", 0, NULL, GROUP_RUNNING, DEVICES, SETS(FLAG, check),
     "run every method against serial C, and print a table; a wrong result gives exit status 4"},
    {"device", 0, "DEVICE", GROUP_RUNNING, DEVICES, SETS(TEXT, device),
     "the device to check (default: each in turn)", device_names},
    {"threads", 0, "N", GROUP_RUNNING, RUNNERS | BENCH, SETS(COUNT, threads),
     "threads that read and bin (default: one for each core)", .least = 1, .most = 1024},
    {"profile", 0, NULL, GROUP_RUNNING, RUNNERS, SETS(FLAG, profile),
     "print the plan and the time of each stage on standard error"},
    {"quiet", 'q', NULL, GROUP_RUNNING, ALL, SETS(FLAG, quiet),
     "print no totals and no progress"},
    {"help", 'h', NULL, GROUP_RUNNING, ALL, SETS(FLAG, help),
     "print this help"},
    {"version", 0, NULL, GROUP_RUNNING, ALL, SETS(FLAG, version),
     "print the version"},

    {"dims", 0, "D", GROUP_GENERATED, GENERATE, SETS(COUNT, dims),
     "the number of axes (default 1)", .least = 1, .most = CLHIST_MAX_RANK},
    {"data", 'd', "N", GROUP_GENERATED, GENERATE, SETS(COUNT, rows),
     "the number of rows, such as 1e8 (default 2^22)", .least = 1, .most = MAX_GENERATED_ROWS,
     .meant = "--delimiter"},
    {"single-precision", 's', NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, single_precision),
     "float32 samples in place of float64", .meant = "--type f32"},
    {"all-precisions", 0, NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, all_precisions),
     "both float32 and float64 samples", .meant = "--type"},
    {"weights", 'w', NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, weights),
     "random weights", .meant = "--weight-column"},
    {"use-given-edges", 0, NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, given_edges),
     "pass the edges explicitly", .meant = "--edges"},
    {"use-irregular-edges", 0, NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, irregular_edges),
     "vary the bin count by axis and, with given edges, the width by bin", .meant = "--edges"},
    {"device-data", 0, NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, device_data),
     "samples already on the device, as rows", .meant = "--device"},
    {"list-data", 0, NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, list_data),
     "samples already on the device, as one buffer an axis", .meant = "--columns"},
    {"gpu-global", 0, NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, gpu_global),
     "run the global-atomic method on --device", .meant = "--method global"},
    {"gpu-shared", 0, NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, gpu_shared),
     "run the local-atomic method on --device", .meant = "--method local"},
    {"gpu-both", 0, NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, gpu_both),
     "run both of those", .meant = "--device gpu"},
    {"cpu", 0, NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, cpu),
     "run serial C; for OpenCL use --device cpu", .meant = "--device serial or --device cpu"},
    {"full", 0, NULL, GROUP_GENERATED, GENERATE, SETS(FLAG, full),
     "run all of those, in both precisions", .meant = "--check"},
    {"distribution", 0, "NAME", GROUP_GENERATED, GENERATE, SETS(CHOICE, distribution),
     "the shape of the data (default normal)", distribution_names, .meant = "--density"},
    {"seed", 0, "N", GROUP_GENERATED, GENERATORS, SETS(COUNT, seed),
     "the seed of the data (default 0)", .most = UINT64_MAX},
    {"outdir", 0, "DIR", GROUP_GENERATED, GENERATE, SETS(TEXT, outdir),
     "create DIR and write a plot of each result there", .meant = "-o FILE"},
    {"test", 0, NULL, GROUP_GENERATED, GENERATORS, SETS(FLAG, test),
     "the same as clhist bench", .meant = "--check"},

    {"full", 0, NULL, GROUP_BENCH, BENCH, SETS(FLAG, full),
     "sweep 10^5 to 10^9 rows and 10 to 10^4 bins an axis, which takes hours"},
    {"dims", 0, "D,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.dims),
     "numbers of axes (default 1,2,3)"},
    {"data", 'd', "N,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.rows),
     "numbers of rows (default 1e5,1e6)"},
    {"bins", 'b', "N,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.bins),
     "bins an axis (default 10,100)"},
    {"type", 0, "TYPE,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.types),
     "sample types (default f32,f64)", type_names},
    {"samples", 0, "PLACE,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.samples),
     "where the samples are (default host,device)", place_names},
    {"edge-kind", 0, "KIND,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.edges),
     "how the edges are made (default automatic,given)", edge_kind_names},
    {"layout", 0, "NAME,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.layouts),
     "how the samples lie in memory (default rows)", layout_names},
    {"weighting", 0, "KIND,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.weighting),
     "how weights are summed (default none)", weighting_names},
    {"distribution", 0, "NAME,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.distributions),
     "shapes of the data (default normal)", distribution_names},
    {"work", 0, "KIND,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.work),
     "histograms or reductions (default dense)", work_names},
    {"axis", 0, "A,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.reduced_axes),
     "what reductions run along: all, or an axis from 0 (default: all, and each in turn)"},
    {"device", 0, "NAME,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.devices),
     "where to run besides serial C (default cpu,gpu,auto,all); host, part of a name, a number "
     "or 0+1 for two together work too",
     device_names},
    {"method", 0, "NAME,...", GROUP_BENCH, BENCH, SETS(LIST, sweep.methods),
     "the methods to run (default: auto and every other)", .choice_at = method_choice},
    {"budget", 0, "SECONDS", GROUP_BENCH, BENCH, SETS(SECONDS, sweep.budget),
     "repeat each measurement for this long (default 0.01, or 0.25 with --full)"},
    {"trials", 0, "N", GROUP_BENCH, BENCH, SETS(COUNT, sweep.trials),
     "repeat each measurement N times instead", .least = 1, .most = 1000000},
    {"no-serial", 0, NULL, GROUP_BENCH, BENCH, SETS(FLAG, sweep.no_serial),
     "do not time serial C; results are still checked against it"},
    {"outdir", 0, "DIR", GROUP_BENCH, BENCH, SETS(TEXT, outdir),
     "write bench.csv and plots there; measurements that it already holds are not repeated"},
    {NULL}};
/* clang-format on */

bool option_serves(const option_entry *option, cli_command command) {
    return option->commands >> command & 1;
}

bool option_is_shared(const option_entry *option) {
    if (option->group == GROUP_RUNNING)
        return option->offset != offsetof(cli_options, method);
    return option->group == GROUP_READING || option->offset == offsetof(cli_options, definitions);
}

const char *option_choice(const option_entry *option, uint32_t index) {
    if (option->choice_at)
        return option->choice_at(index);
    for (uint32_t i = 0; option->choices && option->choices[i]; i++)
        if (i == index)
            return option->choices[i];
    return NULL;
}
