/* From rows to cells, keeping a tally of the rows that have none.
 *
 * FOR_AXES(X) calls X(number, type, locator) for each axis that has edges. With BY_VALUE, 8- or
 * 16-bit samples are counted by value, and the values find their cells when a table is flushed. */

#if SPARSE
#define CELL_TYPE ulong
#else
#define CELL_TYPE uint
#endif

typedef struct {
    uint rows;
    lane_count dropped, missing, rejected;
    uint outside_by_value;
} tally;

/* Everything that a fill works with. */
typedef struct {
    batch rows;
    cells target;
    lookup help;
    uint cell_count; /* or of values, with BY_VALUE; unused if sparse */
    tally seen;
    axis_guide axes[RANK];
} fill;

typedef struct {
    VECTOR(CELL_TYPE) cells; /* if dense, cell_count for a row that has none */
    ints has_cell;
} located;

#define FILL_PARAMETERS                                                                            \
    BATCH_PARAMETERS, global state_header *header, cell_layout layout, uint cell_count,            \
        constant axis_guide *guides, global const uint *tables, uint entry_count

/* Declares `job`. It must begin the kernel. */
#if LOCAL_ENTRIES
#define BEGIN_FILL                                                                                 \
    local uint totals[4];                                                                          \
    local uint entries[LOCAL_ENTRIES];                                                             \
    FOR_GROUP (entry, entry_count)                                                                 \
        entries[entry] = tables[entry];                                                            \
    DECLARE_JOB(entries)
#else
#define BEGIN_FILL                                                                                 \
    local uint totals[4];                                                                          \
    DECLARE_JOB(tables)
#endif
#define DECLARE_JOB(entries)                                                                       \
    fill job = {BATCH_ARGUMENTS, {header, layout}, {tables, entries}, cell_count, {0, 0, 0, 0, 0}}; \
    FOR_AXES(COPY_GUIDE)                                                                           \
    FOR_GROUP (total, 4)                                                                           \
        totals[total] = 0;                                                                         \
    SYNC()
#define COPY_GUIDE(a, type, locator) job.axes[a] = guides[a];

#define END_FILL commit_tally(&job, totals)

INLINE void commit_tally(const fill *job, local uint *totals) {
    const tally *seen = &job->seen;
    uint mine[4] = {seen->rows, lanes_counted(seen->dropped) + seen->outside_by_value,
                    lanes_counted(seen->missing), lanes_counted(seen->rejected)};
    UNROLLED for (int i = 0; i < 4; i++) {
        if (mine[i])
            atomic_add(totals + i, mine[i]);
    }
    SYNC();
    FOR_GROUP (i, 4)
        if (totals[i])
            add_to_counter((global ulong *)job->target.header + i, totals[i]);
}

/* For a group that has only repeated rows which another group tallies. */
INLINE void forget_rows(fill *job) {
    tally none = {0, 0, 0, 0, job->seen.outside_by_value};
    job->seen = none;
}

INLINE located locate_on_axes(const fill *job, const chunk *rows, ints *outside, ints *missing) {
    located found = {0, -1};
#define LOCATE_ON_AXIS(a, type, locator)                                                           \
    {                                                                                              \
        const axis_guide *axis = &job->axes[a];                                                    \
        uints bins = find_slots(job->help, axis, type, locator, rows->columns[a]) - 1;             \
        *outside |= bins >= axis->bins;                                                            \
        *missing |= is_nan(rows->columns[a], type);                                                \
        found.cells = found.cells * (CELL_TYPE)(axis->bins + 2 * FLOW) +                           \
                      CONVERT(CELL_TYPE, bins + FLOW);                                             \
    }
    FOR_AXES(LOCATE_ON_AXIS)
#if BY_VALUE
    found.cells = rows->columns[0].narrow & ((1u << 8 * TYPE_BYTES(FIRST_TYPE)) - 1);
#elif DISTINCT
    samples values = rows->columns[0];
    *missing |= is_nan(values, FIRST_TYPE);
    if (IS_FLOAT(FIRST_TYPE)) {
        values.narrow = values.narrow == SIGN_32 ? (uints)0 : values.narrow;
        values.wide = values.wide == SIGN_64 ? (ulongs)0 : values.wide;
    }
    samples keys = keys_of(values, FIRST_TYPE);
    found.cells = IS_WIDE(FIRST_TYPE) ? keys.wide : CONVERT(ulong, keys.narrow);
#endif
    return found;
}

INLINE located locate_rows(fill *job, const chunk *rows, uint row, bool is_whole) {
    ints outside = 0;
    ints missing = 0;
    ints rejected = 0;
    located found = locate_on_axes(job, rows, &outside, &missing);
#ifdef VALUE_COLUMN
    missing |= is_nan(rows->columns[VALUE_COLUMN], VALUE_TYPE);
#endif
#ifdef ABSENT_COLUMN
    missing |= rows->columns[ABSENT_COLUMN].narrow != 0;
#endif
#ifdef MASK_COLUMN
    rejected = rows->columns[MASK_COLUMN].narrow == 0;
#endif
    ints dropped = outside;
    found.has_cell = FLOW ? (ints)-1 : ~outside;
    job->seen.rows += WIDTH;
    /* A branch is cheaper than this work on a GPU, and dearer on a CPU. */
    if (CORES || __builtin_expect(!is_whole || ANY(missing | rejected), 0)) {
        ints exists = is_whole ? (ints)-1 : ~is_past_end(&job->rows, row);
        job->seen.rows += sum_lanes(~exists);
        count_lanes(&job->seen.rejected, rejected & exists);
        count_lanes(&job->seen.missing, missing & ~rejected & exists);
        dropped = (outside | missing | rejected) & exists;
        found.has_cell &= ~(missing | rejected) & exists;
    }
    count_lanes(&job->seen.dropped, dropped);
#if !SPARSE
    found.cells = found.has_cell ? found.cells : (uints)job->cell_count;
#endif
    return found;
}

/* Adds to a cell's count from a table that is indexed as locate_rows() numbers cells. */
INLINE void flush_count(fill *job, uint index, long amount) {
#if BY_VALUE
    index = job->help.tables[index];
    job->seen.outside_by_value += index & VALUE_IS_OUTSIDE ? (uint)amount : 0;
    index &= ~VALUE_IS_OUTSIDE;
    if (index == VALUE_HAS_NO_CELL)
        return;
#endif
    add_to_counter(plane_words(&job->target, index, 0), amount);
}
