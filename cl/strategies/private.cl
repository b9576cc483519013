/* Strategy for CPUs: each core has a table of its own, and needs no atomics.
 *
 * Vector code finds the cells of a block of rows, and a plain loop then adds them. The tables last
 * across fills, and are folded into the cells when those are read.
 *
 * A table of counts has counters of COUNTER_BITS, so that more of it stays in the caches; one that
 * wraps pays out to the global cell. After the cells come WIDTH more, for rows that have none. A
 * small table has COPIES of all that, so that repeated values do not wait for each other. */

#define STRIDE (COUNTS_ONLY ? 16 : 8)

#if !COUNTS_ONLY
typedef ulong counter;
#elif COUNTER_BITS == 8
typedef uchar counter;
#elif COUNTER_BITS == 16
typedef ushort counter;
#else
typedef uint counter;
#endif

#if COUNTS_ONLY
/* Narrow counters have no copies, so the slot is the cell. */
INLINE void add_to_table(fill *job, global counter *table, size_t slot, size_t row) {
    if (__builtin_expect(++table[slot] == 0, 0) && COUNTER_BITS < 32 && slot < job->cell_count)
        flush_count(job, slot, 1l << COUNTER_BITS);
}
#else
INLINE void add_to_private_accumulator(global ulong *words, const int kind, payload row) {
    if (kind == COUNT)
        ++*words;
    else if (!IS_SUM(kind))
        *words = HIGHER(*words, extreme_key(kind, row));
#if HAS_SUMS && !EXACT_SUMS
    else
        *words = as_ulong(as_double(*words) + real_term(kind, row));
#endif
}

/* Leaves exact sums to add_exactly(). */
INLINE void add_to_table(fill *job, global counter *table, uint slot, size_t row) {
    payload found = payload_of_row(&job->rows, row);
#define ADD_PRIVATELY(p, kind, bits, word)                                                         \
    add_to_private_accumulator(table + place_of(&job->target, slot, p), kind, found);
    FOR_ACCUMULATORS(ADD_PRIVATELY)
}
#endif

INLINE uints table_slots(const fill *job, uints found) {
    uints lanes = lane_numbers();
    return LOWER(found, job->cell_count + lanes) + lanes % COPIES * (job->cell_count + WIDTH);
}

/* The vector arithmetic on the next rows spaces these requests out, and hides their wait. */
INLINE void ask_for_cells(const fill *job, global counter *table, const uints *slots) {
    FOR_LANES (lane)
        PREFETCH(table + place_of(&job->target, ELEMENT(uint, *slots, lane), 0));
}

/* Says whether all the rows have one cell, where one copy of it would make them wait in line. */
INLINE bool is_one_cell(const uints *slots) {
    if (!COUNTS_ONLY || COPIES > 1 || slots[0].s0 != slots[BLOCK_CHUNKS - 1].s1)
        return false;
    ints differs = 0;
    for (int c = 0; c < BLOCK_CHUNKS; c++)
        differs |= slots[c] != slots[0].s0;
    return !ANY(differs);
}

#if BY_VALUE && COLUMN_COUNT == 1
#define VALUES (1u << 8 * TYPE_BYTES(FIRST_TYPE))

INLINE size_t value_in_row(const fill *job, size_t row) {
    return load_row(job->rows.columns[0], FIRST_TYPE, FIRST_LAYOUT, row) % VALUES;
}

/* Each value is its own slot, so there is nothing for vector code to find. It declines a block
 * that might be one value, unless there are copies. */
INLINE bool count_values(fill *job, global counter *table, size_t row) {
    if (COPIES == 1 && value_in_row(job, row) == value_in_row(job, row + BLOCK - 1))
        return false;
    ROLLED
    for (size_t i = row; i < row + BLOCK; i += 2 * STRIDE) {
        if (CPU_LIKE)
            prefetch_rows(&job->rows, i + 4 * BLOCK, 2 * STRIDE);
        UNROLLED
        for (size_t j = 0; j < 2 * STRIDE; j++)
            add_to_table(job, table + j % COPIES * (VALUES + WIDTH), value_in_row(job, i + j), 0);
    }
    job->seen.rows += BLOCK;
    return true;
}
#endif

INLINE void fill_block(fill *job, global counter *table, hot_cell *hot, uint row) {
#if BY_VALUE && COLUMN_COUNT == 1
    if (count_values(job, table, row))
        return;
#endif
    uints slots[BLOCK_CHUNKS];
    ROLLED
    for (int c = 0; c < BLOCK_CHUNKS; c++) {
        chunk rows;
        fetch_chunk(&job->rows, row + c * WIDTH, true, &rows);
        slots[c] = table_slots(job, locate_rows(job, &rows).cells);
        if (UNCACHED_TABLE && c > 0)
            ask_for_cells(job, table, slots + c - 1);
    }
    if (is_one_cell(slots)) {
        if (hot->cell != slots[0].s0) {
            flush_hot_cell(job, *hot);
            hot->cell = slots[0].s0;
            hot->count = 0;
        }
        hot->count += BLOCK;
        return;
    }
    ROLLED
    for (size_t i = 0; i < BLOCK; i += STRIDE) {
        if (CPU_LIKE && !EXACT_SUMS)
            prefetch_rows(&job->rows, row + 2 * BLOCK + i, STRIDE);
        UNROLLED
        for (size_t j = 0; j < STRIDE; j++)
            add_to_table(job, table, ELEMENT(uint, slots, i + j), row + i + j);
    }
    add_exactly(job, table, slots, row, BLOCK, true);
}

INLINE void fill_remainder(fill *job, global counter *table, uint row, uint end) {
    for (; row < end; row += WIDTH) {
        chunk rows;
        uints slots = table_slots(job, locate_leftovers(job, row, &rows).cells);
        uint count = min((uint)WIDTH, end - row);
        ROLLED
        for (uint lane = 0; lane < count; lane++)
            add_to_table(job, table, LANE(uint, slots, lane), row + lane);
        add_exactly(job, table, &slots, row, count, false);
    }
}

/* Tables from number `tables_in_use` on hold nothing yet. Cores take pieces of `ticket_rows` rows
 * as they become free, and each takes one ticket too many. */
KERNEL(1)
fill_cells(FILL_PARAMETERS, global ulong *restrict all_tables, ulong table_length,
           uint tables_in_use, uint first_ticket, uint ticket_rows) {
    BEGIN_FILL;
    global ulong *mine = all_tables + get_group_id(0) * table_length;
    for (ulong i = 0; i < (get_group_id(0) < tables_in_use ? 0 : table_length); i++)
        mine[i] = 0;
    global counter *table = (global counter *)mine;
    hot_cell hot = {NO_CELL, 0};
    for (;;) {
        ulong first = (ulong)(atomic_inc(&header->tickets) - first_ticket) * ticket_rows;
        if (first >= row_count)
            break;
        uint row = (uint)first;
        uint end = min(row + ticket_rows, row_count);
        for (; !COMPACT && row + BLOCK <= end; row += BLOCK)
            fill_block(&job, table, &hot, row);
        fill_remainder(&job, table, row, end);
    }
    flush_hot_cell(&job, hot);
    END_FILL;
}

INLINE void fold_accumulator(fill *job, uint cell, const int p, const int kind,
                             global const counter *part) {
    global ulong *whole = (global ulong *)accumulator_words(&job->target, cell, p);
    if (BY_VALUE) {
        if (*part)
            flush_count(job, cell, *part);
    } else if (kind == COUNT) {
        *whole += *part;
    } else if (!IS_SUM(kind)) {
        *whole = HIGHER(*whole, *part);
    } else {
#if EXACT_SUMS
        exact_sum sum = exact_sum_of(&job->target, cell, p);
        sum.words[0] |= (uint)part[0];
        for (int i = 0; i < sum.limbs; i++)
            add_and_carry(sum, sum.first + i, (long)part[1 + i]);
#elif HAS_SUMS
        *whole = as_ulong(as_double(*whole) + as_double(*part));
#endif
    }
}

/* Each work-item folds `span` cells, which stay in the cache while the tables go by. */
KERNEL(1)
fold_tables(global state_header *header, cell_layout layout, uint cell_count,
            global const uint *tables, global const ulong *all_tables, ulong table_length,
            uint tables_in_use, uint span) {
    fill job;
    job.target.header = header;
    job.target.layout = layout;
    job.help.tables = tables;
    job.seen.outside_by_value = 0;
    uint first = get_group_id(0) * span;
    uint end = min(first + span, cell_count);
    for (uint t = 0; t < tables_in_use * COPIES; t++) {
        global const counter *table =
            (global const counter *)(all_tables + t / COPIES * table_length);
        uint copy = t % COPIES * (cell_count + WIDTH);
        for (uint cell = first; cell < end; cell++) {
#define FOLD_ACCUMULATOR(p, kind, bits, word)                                                      \
    fold_accumulator(&job, cell, p, kind, table + place_of(&job.target, copy + cell, p));
            FOR_ACCUMULATORS(FOLD_ACCUMULATOR)
        }
    }
    if (job.seen.outside_by_value)
        add_to_counter(&header->totals[ROWS_DROPPED], job.seen.outside_by_value);
}
