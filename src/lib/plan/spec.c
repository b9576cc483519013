#include "plan/spec.h"

#include <inttypes.h>

#include "core/util.h"
#include "plan/sums.h"

enum {
    DIGITS_SIZE = 21
};

#define WRITE(made, ...) write_texts(made, (const char *[]){__VA_ARGS__, NULL})
#define DIGITS(value) write_digits((char[DIGITS_SIZE]){0}, value)

static const char *const TYPES[] = {"",    "F32", "F64", "I8",  "U8",   "I16", "U16",
                                    "I32", "U32", "I64", "U64", "BOOL", "F16", "BF16"};
static const char *const LAYOUTS[] = {"DENSE",       "STRIDED",  "UNALIGNED",
                                      "INTERLEAVED", "QUOTIENT", "REMAINDER"};
static const char *const LOCATORS[] = {"GUESS32", "GUESS64", "MIDWAY",
                                       "NEAREST", "TABLE",   "BITS_TABLE"};
static const char *const FORMULAS[] = {"EDGES_LISTED", "EDGES_IN_FLOAT64", "EDGES_ROUNDED",
                                       "EDGES_IN_FLOAT32"};
static const char *const ACCUMULATORS[] = {"COUNT",   "SUM_W",   "SUM_WW", "SUM_WV",
                                           "SUM_WVV", "MINIMUM", "MAXIMUM"};

/* Every new histogram writes a preamble, and printf() would show in a small call on a GPU. */
static void write_texts(program_spec *made, const char *const *texts) {
    for (; *texts; texts++) {
        size_t length = strlen(*texts);
        if (made->preamble_length + length >= sizeof made->preamble)
            return;
        memcpy(made->preamble + made->preamble_length, *texts, length + 1);
        made->preamble_length += length;
    }
}

static const char *write_digits(char room[DIGITS_SIZE], uint64_t value) {
    char *first = room + DIGITS_SIZE - 1;
    *first = '\0';
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    return first;
}

void spec_define(program_spec *made, const char *name, uint64_t value) {
    WRITE(made, "#define ", name, " ", DIGITS(value), "\n");
}

static void add_files(program_spec *made, const char *files) {
    strncat(made->files, files, sizeof made->files - strlen(made->files) - 1);
}

static void define_device(program_spec *made, const device_traits *traits) {
    const tuning *tuned = &traits->tuned;
    if (tuned->fp64)
        WRITE(made, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    if (tuned->atomics64)
        WRITE(made, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n");
    if (tuned->unvectorised)
        WRITE(made, "#define kernel __kernel __attribute__((intel_vec_len_hint(1)))\n");
    spec_define(made, "HAS_FP64", tuned->fp64);
    spec_define(made, "HAS_ATOMICS64", tuned->atomics64);
    spec_define(made, "HAS_SUBNORMALS", tuned->subnormals);
    spec_define(made, "CPU_LIKE", tuned->cpu_like != 0);
    spec_define(made, "UNOPTIMISED", tuned->unoptimised != 0);
    spec_define(made, "COMPACT", tuned->compact != 0);
    spec_define(made, "PTX", tuned->ptx != 0);
    spec_define(made, "BUILTINS", tuned->builtins != 0);
    spec_define(made, "WHOLE_LOADS", tuned->whole_loads != 0);
}

static void define_columns(program_spec *made, const batch_form *form) {
    static const char *const roles[] = {"WEIGHT", "VALUE", "MASK", "ABSENT"};
    add_files(made, "common/load.cl common/columns.cl ");
    int numbers[MAX_COLUMNS];
    int count = 0;
    int rank = 0;
    WRITE(made, "#define FOR_COLUMNS(X)");
    for (int c = 0; c < MAX_COLUMNS; c++) {
        numbers[c] = count;
        if (form->types[c])
            WRITE(made, " X(", DIGITS(count++), ", ", TYPES[form->types[c]], ", ",
                  LAYOUTS[form->layouts[c]], ")");
        if (c < COLUMN_WEIGHT)
            rank = count;
    }
    WRITE(made, "\n#define COLUMN_COUNT ", DIGITS(count), "\n#define RANK ", DIGITS(rank), "\n");
    for (int c = 0; c < MAX_COLUMNS; c++) {
        if (!form->types[c] || (c > 0 && c < COLUMN_WEIGHT))
            continue;
        const char *role = c == 0 ? "FIRST" : roles[c - COLUMN_WEIGHT];
        WRITE(made, "#define ", role, "_COLUMN ", DIGITS(numbers[c]), "\n");
        WRITE(made, "#define ", role, "_TYPE ", TYPES[form->types[c]], "\n");
        WRITE(made, "#define ", role, "_LAYOUT ", LAYOUTS[form->layouts[c]], "\n");
    }
}

static void begin_spec(program_spec *made, const device_traits *traits) {
    made->preamble_length = 0;
    memset(made->kernels, 0, sizeof made->kernels);
    /* Warnings are off because some drivers print them. */
    strcpy(made->options, "-cl-std=CL1.2 -w");
    strcpy(made->files, "interface.h common/base.cl ");
    if (traits->tuned.unoptimised)
        append_text(made->options, sizeof made->options, " -cl-opt-disable");
    define_device(made, traits);
}

void spec_for_columns(const device_traits *traits, const batch_form *form, const char *file,
                      kernel_spec kernel, uint64_t unroll, program_spec *made) {
    begin_spec(made, traits);
    define_columns(made, form);
    add_files(made, file);
    made->kernels[0] = kernel;
    spec_define(made, "WIDTH", traits->tuned.width);
    spec_define(made, "GROUP", kernel.group);
    spec_define(made, "UNROLL", unroll);
}

void spec_for_results(const device_traits *traits, const char *files, const char *const *kernels,
                      uint64_t group, program_spec *made) {
    begin_spec(made, traits);
    add_files(made, files);
    for (int k = 0; kernels[k]; k++)
        made->kernels[k] = (kernel_spec){kernels[k], group};
    spec_define(made, "WIDTH", 2);
    spec_define(made, "GROUP", group);
}

static const char *locator_name(const problem *task, uint32_t axis) {
    bool takes_weights = task->form.goes_across && task->form.across_axis == axis;
    return takes_weights ? "FIRST_BIN" : LOCATORS[task->guides.locators[axis]];
}

static void define_histogram(program_spec *made, const problem *task, const plan *chosen) {
    const schema *shape = task->shape;
    WRITE(made, "#define FOR_AXES(X)");
    for (uint32_t a = 0; a < plan_guided_axes(task, chosen); a++)
        WRITE(made, " X(", DIGITS(a), ", ", TYPES[task->form.types[a]], ", ", locator_name(task, a),
              ", ", FORMULAS[task->guides.formulas[a]], ")");
    WRITE(made, "\n#define FOR_ACCUMULATORS(X)");
    uint32_t word = 0;
    for (uint32_t p = 0; p < shape->accumulator_count; p++) {
        accumulator_kind which = shape->accumulators[p];
        WRITE(made, " X(", DIGITS(p), ", ", ACCUMULATORS[which], ", ",
              DIGITS(term_bits(which, &task->form, chosen->exact_sums)), ", ", DIGITS(word), ")");
        word += local_accumulator_words(which, &task->form, chosen->exact_sums);
    }
    WRITE(made, "\n");
    spec_define(made, "ACCUMULATOR_COUNT", shape->accumulator_count);
    spec_define(made, "COUNTS_ONLY", schema_counts_only(shape));
    spec_define(made, "HAS_SUMS", schema_has_sums(shape));
    spec_define(made, "FLOW", shape->flow);
    spec_define(made, "SPARSE", shape->sparse);
    spec_define(made, "DISTINCT", schema_is_distinct(shape));
}

void spec_for_fill(const problem *task, const plan *chosen, program_spec *made) {
    const strategy *runner = chosen->runner;
    begin_spec(made, task->traits);
    define_columns(made, &task->form);
    add_files(made, "common/even_edges.cl common/locate.cl common/rounding.cl common/terms.cl "
                    "common/cells.cl common/rows.cl ");
    add_files(made, runner->files);
    for (int k = 0; k < MAX_KERNELS; k++) {
        uint64_t group = chosen->kernel_groups[k];
        made->kernels[k] = (kernel_spec){runner->kernels[k], group ? group : chosen->group};
    }
    define_histogram(made, task, chosen);
    if (chosen->registers)
        append_text(made->options, sizeof made->options, " -cl-nv-maxrregcount=%" PRIu64,
                    chosen->registers);
    const struct {
        const char *name;
        uint64_t value;
    } settings[] = {
        {"WIDTH", chosen->width},
        {"GROUP", chosen->group},
        {"UNROLL", chosen->unroll},
        {"BY_VALUE", chosen->by_value},
        {"EXACT_SUMS", chosen->exact_sums},
        {"SOLITARY", chosen->group == 1 && !chosen->keeps_atomics},
        {"LOCAL_ENTRIES", chosen->local_entries},
        {"LOCAL_CELLS", chosen->local_cells},
        {"LOCAL_CELL_WORDS", chosen->local_cell_words},
        {"COPIES", chosen->copies},
        {"SLICED", chosen->slices > 1},
        {"COUNTER_BITS", chosen->counter_bits},
        {"REGISTERS", chosen->registers},
    };
    for (size_t s = 0; s < COUNT_OF(settings); s++)
        spec_define(made, settings[s].name, settings[s].value);
    for (int s = 0; s < MAX_OWN_SIZES && runner->size_names[s]; s++)
        spec_define(made, runner->size_names[s], chosen->sizes[s]);
}
