/* Costs were measured on an H100 and on PoCL. Only their order matters. */
#include "plan/designs.h"

#include "core/util.h"
#include "plan/sums.h"

static const char *const NEEDS_DENSE = "is for dense histograms";
static const char *const NEEDS_COUNTS = "is for dense counts, with neither weights nor a statistic";

enum {
    SPARE_LOCAL_BYTES = 384, /* for a kernel's small variables */
    MOST_SLICES = 4096,
    MOST_BUCKETS = 4096,
    MOST_SECTIONS = 64, /* of buckets; see cl/partition.cl */
    BANKS = 32
};

static const tuning *tuned_for(const problem *task) {
    return &task->traits->tuned;
}

static bool is_dense_counts(const problem *task) {
    return !task->shape->sparse && schema_counts_only(task->shape);
}

static uint64_t power_of_two_above(uint64_t value) {
    return value <= 1 ? 1 : power_of_two_below(value - 1) * 2;
}

/* The cost of reading and locating a row. */
static double reading_cost(const problem *task) {
    return MAX((double)form_width(&task->form) / sizeof(float), 0.8);
}

/* Puts the look-up tables in local memory if they fit well, and gives the bytes that are left.
 * Sizes are rounded, so that other edges seldom need another program. */
static uint64_t claim_local_memory(const problem *task, plan *design) {
    uint64_t entries = round_up(task->guides.entry_count, 1024);
    if (!tuned_for(task)->cores && !design->by_value && entries * 4 <= task->local_bytes / 3)
        design->local_entries = entries;
    design->local_bytes = SPARE_LOCAL_BYTES + 4 * design->local_entries;
    return task->local_bytes - design->local_bytes;
}

/* `table_words` are flushed by each group, which should take several times as many rows. */
static void size_launch(const problem *task, plan *design, uint64_t table_words) {
    const tuning *tuned = tuned_for(task);
    uint64_t per_unit = tuned->groups_per_unit * MAX(tuned->group / design->group, 1);
    if (tuned->cores)
        per_unit = tuned->groups_per_unit;
    else if (task->local_bytes > tuned->local_bytes)
        per_unit = CLAMP(task->local_bytes / design->local_bytes, 1, per_unit);
    design->groups = MAX(task->traits->info.compute_units * per_unit / design->slices, 1);
    design->group_rows = MAX(design->group * design->width * design->unroll,
                             tuned->cores ? MAX(table_words, KIB(16)) : table_words / 4);
}

/* ---- Global memory ---- */

static double global_cost(const problem *task) {
    return reading_cost(task) + (tuned_for(task)->cores ? 40 : 8) * task->shape->accumulator_count;
}

const char *design_global(const problem *task, plan *design) {
    if (task->shape->sparse)
        return NEEDS_DENSE;
    design->family = FAMILY_GLOBAL;
    design->unroll = 1;
    /* It is no faster than the cached form, and far slower on a hot cell. */
    design->cost = 2 * global_cost(task);
    claim_local_memory(task, design);
    size_launch(task, design, 0);
    return NULL;
}

static void add_cache(const problem *task, plan *design) {
    uint64_t line_bytes = 4 * (design->local_cell_words + 1);
    uint64_t room = MIN(claim_local_memory(task, design), KIB(32));
    design->local_cells = power_of_two_below(room / line_bytes);
    design->local_bytes += design->local_cells * line_bytes;
    size_launch(task, design, 0);
}

const char *design_cached(const problem *task, plan *design) {
    if (task->shape->sparse)
        return NEEDS_DENSE;
    design->family = FAMILY_CACHED;
    design->unroll = 1;
    design->cost = global_cost(task);
    add_cache(task, design);
    return NULL;
}

/* ---- Local memory ---- */

/* Rounds up to a power of two, unless that would leave room for fewer groups. */
static uint64_t round_capacity(uint64_t cells, uint64_t most) {
    uint64_t half = most / 2 - MIN(most / 2, SPARE_LOCAL_BYTES);
    return MIN(power_of_two_above(MAX(cells, 64)), cells <= half ? half : most);
}

static double slicing_cost(const problem *task, const plan *design, double updates) {
    double atomics = tuned_for(task)->cores ? 8 : 0.05;
    return reading_cost(task) * (double)design->slices + atomics * updates;
}

const char *design_local(const problem *task, plan *design) {
    if (task->shape->sparse)
        return NEEDS_DENSE;
    const tuning *tuned = tuned_for(task);
    uint64_t cell_bytes = 4 * design->local_cell_words;
    uint64_t room = claim_local_memory(task, design);
    uint64_t most = room / cell_bytes;
    design->family = FAMILY_LOCAL;
    design->slices = design->cell_count < most ? 1 : divide_up(design->cell_count, most - 1);
    if (design->slices > MOST_SLICES)
        return "would need over 4096 slices for this many cells";
    design->local_cells = design->slices > 1 ? most : round_capacity(design->cell_count + 1, most);
    /* Hardware merges increments of one word, but other atomics on it take turns. */
    if (!tuned->cores && (design->by_value || !schema_counts_only(task->shape))) {
        uint64_t fitting =
            MIN(room, KIB(design->local_entries ? 32 : 96)) / (design->local_cells * cell_bytes);
        design->copies = power_of_two_below(CLAMP(fitting, 1, MIN(design->group, BANKS)));
    }
    if (tuned->copies && tuned->copies * design->local_cells <= most)
        design->copies = tuned->copies;
    design->local_bytes += design->local_cells * design->copies * cell_bytes;
    design->cost = slicing_cost(task, design, (double)design->local_cell_words);
    size_launch(task, design, design->local_cells);
    return NULL;
}

const char *design_packed(const problem *task, plan *design) {
    if (!is_dense_counts(task))
        return NEEDS_COUNTS;
    uint64_t room = claim_local_memory(task, design) / 8 * 8;
    design->family = FAMILY_PACKED;
    /* 8-bit counters wrap so often on skewed data that several slices of 16 bits are better. */
    design->counter_bits = design->cell_count <= 4 * (room / 2) ? 16 : 8;
    if (tuned_for(task)->counter_bits)
        design->counter_bits = MIN(tuned_for(task)->counter_bits, 16);
    uint64_t most = room * 8 / design->counter_bits;
    design->slices = divide_up(design->cell_count, most);
    if (design->slices > MOST_SLICES)
        return "would need over 4096 slices for this many cells";
    design->local_cells = round_capacity(divide_up(design->cell_count, design->slices), most);
    design->local_bytes += design->local_cells * design->counter_bits / 8;
    design->cost = slicing_cost(task, design, 2) + 0.1 * (double)design->slices +
                   (design->counter_bits == 8 ? 8 : 0);
    size_launch(task, design, design->local_cells);
    return NULL;
}

/* ---- Partitioning ---- */

/* Tiles grow with the buckets, so that a bucket's segment still fills a few cache sectors. */
static bool size_tiles(const problem *task, plan *design, uint64_t room) {
    const tuning *tuned = tuned_for(task);
    uint64_t vectors = tuned->tile_vectors;
    design->group = tuned->tile_group;
    while (design->group < tuned->group &&
           design->group * vectors * design->width < 32 * design->max_buckets)
        design->group *= 2;
    if (design->group * vectors * design->width < 16 * design->max_buckets && !tuned->loop_budget)
        vectors *= 2;
    for (; vectors > 0; vectors /= 2) {
        uint64_t tile = design->group * vectors * design->width;
        uint64_t segment = tile / design->max_buckets;
        design->unroll = MAX(power_of_two_below(MIN(design->unroll, vectors)), 1);
        design->tiles_per_split = vectors / design->unroll;
        design->packet = segment >= 32 ? 8 : segment >= 8 ? 4 : 2;
        design->split_capacity = round_up(
            tile + (design->packet - 1) * MIN(design->max_buckets, tile) + 10 * BANKS + 8, 8);
        design->copies = CLAMP(2048 / design->max_buckets, 1, MIN(design->group, 8));
        if (tuned->copies)
            design->copies = tuned->copies;
        uint64_t bytes =
            2 * design->split_capacity + 4 * (design->max_buckets + 1) * design->copies;
        if (bytes <= room) {
            design->local_bytes += bytes;
            return true;
        }
    }
    return false;
}

const char *design_partition(const problem *task, plan *design) {
    if (!is_dense_counts(task))
        return NEEDS_COUNTS;
    const tuning *tuned = tuned_for(task);
    uint64_t bucket_room = task->local_bytes * 3 / 4;
    design->family = FAMILY_PARTITION;
    design->bucket_bits = (uint64_t)CLAMP(bit_length(bucket_room / 4) - 1, 1, 15);
    if (tuned->bucket_bits)
        design->bucket_bits = MIN(design->bucket_bits, tuned->bucket_bits);
    uint64_t buckets = divide_up(design->cell_count, UINT64_C(1) << design->bucket_bits);
    design->max_buckets = power_of_two_above(MAX(buckets, 8));
    uint64_t gather_bytes =
        4 * ((UINT64_C(1) << design->bucket_bits) + 1 + design->max_buckets + MOST_SECTIONS);
    if (buckets > (tuned->loop_budget ? 256 : MIN(MOST_BUCKETS, 16 * tuned->group)) ||
        gather_bytes > task->local_bytes ||
        !size_tiles(task, design, claim_local_memory(task, design)))
        return "has too little local memory for this many cells";
    design->gather_group = tuned->group;
    design->registers = tuned->tile_registers;
    size_launch(task, design, 0);
    uint64_t tile = design->group * design->width * design->unroll * design->tiles_per_split;
    design->group_rows = tile;
    design->local_bytes = MAX(design->local_bytes, gather_bytes);
    /* The lists have a place for every tile of every bucket. */
    design->launch_rows =
        MIN(MIN(design->launch_rows, MIB(256)), power_of_two_below(MIB(32) / buckets * tile));
    design->cost = reading_cost(task) + (tuned->cores ? 60 : 1.8 + (double)buckets / 1024);
    return NULL;
}

/* ---- Private tables ---- */

uint64_t private_table_room(const device_traits *traits) {
    return MIN(traits->info.memory_bytes / 4, traits->tuned.buffer_bytes);
}

const char *design_private(const problem *task, plan *design) {
    if (task->shape->sparse)
        return NEEDS_DENSE;
    const tuning *tuned = tuned_for(task);
    uint64_t cells = design->cell_count;
    uint64_t cell_bytes = (design->exact_sums ? 64 : 8) * task->shape->accumulator_count;
    if (schema_counts_only(task->shape)) {
        /* The widest counters that stay in the second-level cache. */
        design->counter_bits = cells <= KIB(64) ? 32 : cells <= KIB(128) ? 16 : 8;
        if (tuned->counter_bits)
            design->counter_bits = tuned->counter_bits;
        cell_bytes = design->counter_bits / 8;
    }
    design->copies =
        tuned->copies
            ? MIN(tuned->copies, design->width)
            : power_of_two_below(CLAMP(KIB(16) / (cells * cell_bytes), 1, MIN(design->width, 4)));
    if (design->by_value)
        design->copies = cells > 256 ? 1 : MIN(design->width, 8);
    if (design->copies > 1 && schema_counts_only(task->shape))
        design->counter_bits = 32;
    uint64_t table_bytes = cells * design->copies * cell_bytes;
    uint64_t tables = MIN(private_table_room(task->traits) / MAX(table_bytes, 1),
                          task->traits->info.compute_units * tuned->groups_per_unit);
    if (tables == 0 || (tuned->loop_budget && table_bytes / 8 > tuned->loop_budget / 8))
        return "has no room for a table of this many cells";
    design->family = FAMILY_PRIVATE;
    design->group = design->unroll = 1;
    design->groups = tables;
    design->uncached_table = table_bytes > MIB(2);
    design->group_rows = MAX(table_bytes / 16, KIB(16));
    double idle = MAX((double)task->traits->info.compute_units / (double)tables, 1);
    double missing_cache = table_bytes > MIB(16) ? 12 : 2;
    design->cost = tuned->cores ? (reading_cost(task) + missing_cache) * idle : 1e4;
    return NULL;
}

/* ---- Counting by value ---- */

const char *design_bytes(const problem *task, plan *design) {
    uint64_t size = clhist_type_size(task->form.types[0]);
    if (!is_dense_counts(task) || task->shape->rank != 1 || size > 2)
        return "is for dense counts of one column of 8- or 16-bit integers";
    design->by_value = true;
    design->cell_count = UINT64_C(1) << 8 * size;
    bool has_cores = tuned_for(task)->cores;
    if (!has_cores && form_width(&task->form) == size)
        design->width = 16 / size;
    const char *obstacle = (has_cores   ? design_private
                            : size == 1 ? design_local
                                        : design_packed)(task, design);
    /* On a GPU, flushing 65,536 values into a few cells takes longer than binning the rows. */
    design->cost *= has_cores || size == 1 || task->shape->cells >= KIB(32) ? 0.5 : 2;
    return obstacle;
}

/* ---- Sparse cells ---- */

const char *design_sort(const problem *task, plan *design) {
    const tuning *tuned = tuned_for(task);
    design->family = FAMILY_SORT;
    design->unroll = 1;
    design->group = MIN(tuned->group, 128);
    design->digit_bits = tuned->digit_bits;
    claim_local_memory(task, design);
    /* Every run writes to a place for each digit, and all those places should stay in the cache. */
    design->groups = task->traits->info.compute_units * (tuned->cores ? 1 : 2);
    design->group_rows = tuned->cores ? KIB(16) : design->group * 64;
    design->launch_rows = MIN(design->launch_rows, tuned->cores ? MIB(16) : MIB(256));
    design->cost = task->shape->sparse ? 200 : 1000;
    return NULL;
}

const char *design_hash(const problem *task, plan *design) {
    const tuning *tuned = tuned_for(task);
    if (!task->shape->sparse)
        return "is for sparse histograms";
    if (!tuned->atomics64)
        return "needs 64-bit atomics";
    design->family = FAMILY_HASH;
    /* The table keeps a slot free for every row in flight, so a GPU has few of those. */
    design->width = tuned->cores ? tuned->width : 2;
    design->unroll = tuned->cores ? 512 / tuned->width : 1;
    uint64_t tile = design->group * design->width * design->unroll;
    design->tiles_per_ticket = divide_up(tuned->cores ? 4096 : ROW_ALIGNMENT, tile);
    add_cache(task, design);
    design->cost = task->rows_rarely_repeat ? 400 : 100;
    return NULL;
}
