#include "plan/preamble.h"

#include <inttypes.h>

#include "core/util.h"
#include "plan/sums.h"

#define WRITE(made, ...) append_text((made)->preamble, sizeof(made)->preamble, __VA_ARGS__)

static const char *const TYPES[] = {"",    "F32", "F64", "I8",  "U8",  "I16",
                                    "U16", "I32", "U32", "I64", "U64", "BOOL"};
static const char *const LAYOUTS[] = {"DENSE",       "STRIDED",  "UNALIGNED",
                                      "INTERLEAVED", "QUOTIENT", "REMAINDER"};
static const char *const LOCATORS[] = {"GUESS32", "GUESS64", "MIDWAY", "TABLE", "BITS_TABLE"};
static const char *const ACCUMULATORS[] = {"COUNT",   "SUM_W",   "SUM_WW", "SUM_WV",
                                           "SUM_WVV", "MINIMUM", "MAXIMUM"};
static const char *const FAMILY_FILES[FAMILY_COUNT] = {
    [FAMILY_GLOBAL] = "global.cl",
    [FAMILY_CACHED] = "local_cells.cl cache.cl cached.cl",
    [FAMILY_LOCAL] = "local_cells.cl local.cl",
    [FAMILY_PACKED] = "hot_cell.cl packed.cl",
    [FAMILY_PARTITION] = "hot_cell.cl partition.cl",
    [FAMILY_PRIVATE] = "hot_cell.cl private_sums.cl private.cl",
    [FAMILY_SORT] = "sort.cl",
    [FAMILY_HASH] = "local_cells.cl cache.cl hash.cl",
};

void recipe_define(recipe *made, const char *name, uint64_t value) {
    WRITE(made, "#define %s %" PRIu64 "\n", name, value);
}

static void define_device(recipe *made, const device_traits *traits) {
    const tuning *tuned = &traits->tuned;
    if (tuned->fp64)
        WRITE(made, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    if (tuned->atomics64)
        WRITE(made, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n");
    recipe_define(made, "HAS_FP64", tuned->fp64);
    recipe_define(made, "HAS_ATOMICS64", tuned->atomics64);
    recipe_define(made, "HAS_SUBNORMALS", traits->info.has_subnormals);
    recipe_define(made, "CORES", tuned->cores != 0);
    recipe_define(made, "UNOPTIMISED", tuned->unoptimised != 0);
    recipe_define(made, "COMPACT", tuned->compact != 0);
    recipe_define(made, "PTX", tuned->ptx != 0);
    recipe_define(made, "BUILTINS", tuned->builtins != 0);
    recipe_define(made, "WHOLE_LOADS", tuned->whole_loads != 0);
}

static void define_columns(recipe *made, const batch_form *form) {
    static const char *const roles[] = {"WEIGHT", "VALUE", "MASK", "ABSENT"};
    int numbers[MAX_COLUMNS];
    int count = 0;
    int rank = 0;
    WRITE(made, "#define FOR_COLUMNS(X)");
    for (int c = 0; c < MAX_COLUMNS; c++) {
        numbers[c] = count;
        if (form->types[c])
            WRITE(made, " X(%d, %s, %s)", count++, TYPES[form->types[c]],
                  LAYOUTS[form->layouts[c]]);
        if (c < COLUMN_WEIGHT)
            rank = count;
    }
    WRITE(made, "\n#define COLUMN_COUNT %d\n#define RANK %d\n", count, rank);
    for (int c = 0; c < MAX_COLUMNS; c++) {
        if (!form->types[c] || (c > 0 && c < COLUMN_WEIGHT))
            continue;
        const char *role = c == 0 ? "FIRST" : roles[c - COLUMN_WEIGHT];
        WRITE(made, "#define %s_COLUMN %d\n#define %s_TYPE %s\n#define %s_LAYOUT %s\n", role,
              numbers[c], role, TYPES[form->types[c]], role, LAYOUTS[form->layouts[c]]);
    }
}

static void begin_recipe(recipe *made, const device_traits *traits, const batch_form *form) {
    made->preamble[0] = '\0';
    /* Warnings are off because some drivers print them. */
    strcpy(made->options, "-cl-std=CL1.2 -w");
    strcpy(made->files, "interface.h base.cl load.cl columns.cl ");
    if (traits->tuned.unoptimised)
        append_text(made->options, sizeof made->options, " -cl-opt-disable");
    define_device(made, traits);
    define_columns(made, form);
}

void recipe_for_columns(const device_traits *traits, const batch_form *form, const char *file,
                        uint64_t group, uint64_t unroll, recipe *made) {
    begin_recipe(made, traits, form);
    append_text(made->files, sizeof made->files, "%s", file);
    recipe_define(made, "WIDTH", traits->tuned.width);
    recipe_define(made, "GROUP", group);
    recipe_define(made, "UNROLL", unroll);
}

static void define_histogram(recipe *made, const problem *task, const plan *chosen) {
    const schema *shape = task->shape;
    WRITE(made, "#define FOR_AXES(X)");
    for (uint32_t a = 0; a < shape->rank && !chosen->by_value && !schema_is_distinct(shape); a++)
        WRITE(made, " X(%u, %s, %s)", a, TYPES[task->form.types[a]],
              LOCATORS[task->guides.locators[a]]);
    WRITE(made, "\n#define FOR_ACCUMULATORS(X)");
    uint32_t word = 0;
    for (uint32_t p = 0; p < shape->accumulator_count; p++) {
        accumulator_kind which = shape->accumulators[p];
        WRITE(made, " X(%u, %s, %u, %u)", p, ACCUMULATORS[which],
              term_bits(which, &task->form, chosen->exact_sums), word);
        word += local_accumulator_words(which, &task->form, chosen->exact_sums);
    }
    WRITE(made, "\n");
    recipe_define(made, "ACCUMULATOR_COUNT", shape->accumulator_count);
    recipe_define(made, "COUNTS_ONLY", schema_counts_only(shape));
    recipe_define(made, "HAS_SUMS", schema_has_sums(shape));
    recipe_define(made, "FLOW", shape->flow);
    recipe_define(made, "SPARSE", shape->sparse);
    recipe_define(made, "DISTINCT", schema_is_distinct(shape));
}

void recipe_for_fill(const problem *task, const plan *chosen, recipe *made) {
    begin_recipe(made, task->traits, &task->form);
    append_text(made->files, sizeof made->files, "locate.cl terms.cl cells.cl rows.cl %s",
                FAMILY_FILES[chosen->family]);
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
        {"SOLITARY", chosen->group == 1 && chosen->family != FAMILY_LOCAL},
        {"LOCAL_ENTRIES", chosen->local_entries},
        {"LOCAL_CELLS", chosen->local_cells},
        {"LOCAL_CELL_WORDS", chosen->local_cell_words},
        {"UNCACHED_TABLE", chosen->uncached_table},
        {"COPIES", chosen->copies},
        {"SLICED", chosen->slices > 1},
        {"COUNTER_BITS", chosen->counter_bits},
        {"BUCKET_BITS", chosen->bucket_bits},
        {"MAX_BUCKETS", chosen->max_buckets},
        {"PACKET", chosen->packet},
        {"TILES_PER_SPLIT", chosen->tiles_per_split},
        {"SPLIT_CAPACITY", chosen->split_capacity},
        {"GATHER_GROUP", chosen->gather_group},
        {"REGISTERS", chosen->registers},
        {"TILES_PER_TICKET", chosen->tiles_per_ticket},
        {"DIGIT_BITS", chosen->digit_bits},
    };
    for (size_t s = 0; s < COUNT_OF(settings); s++)
        recipe_define(made, settings[s].name, settings[s].value);
}
