/* From rows to cells, keeping a tally of the rows that have none.
 *
 * FOR_AXES(X) calls X(number, type, locator, formula) for each axis that has edges. With
 * BY_VALUE, 8- or 16-bit integers are counted by value, and the values find their cells when a
 * table is flushed. */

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
    VECTOR(CELL_TYPE) cells; /* if dense, cell_count or more for a row that has none */
    ints has_cell;
} located;

#if RANK <= MOST_GUIDES_AS_ARGUMENTS
#define GUIDE_PARAMETER(a, type, locator, formula) axis_guide guide##a,
#define GUIDE_PARAMETERS FOR_AXES(GUIDE_PARAMETER)
#define COPY_GUIDE(a, type, locator, formula) job.axes[a] = guide##a;
#else
#define GUIDE_PARAMETERS constant axis_guide *guides,
#define COPY_GUIDE(a, type, locator, formula) job.axes[a] = guides[a];
#endif

#define FILL_PARAMETERS                                                                            \
    BATCH_PARAMETERS, global state_header *header, cell_layout layout, uint cell_count,            \
        GUIDE_PARAMETERS global const uint *tables, uint entry_count, global ulong *spare_state,   \
        uint spare_length

/* Declares `job`, and ends with a barrier. It also clears a spare state, which saves the fill
 * after the next reset a launch. */
#if LOCAL_ENTRIES
#define BEGIN_FILL                                                                                 \
    local uint totals[ROW_TOTALS];                                                                 \
    local uint entries[LOCAL_ENTRIES];                                                             \
    FOR_GROUP (entry, entry_count)                                                                 \
        entries[entry] = tables[entry];                                                            \
    DECLARE_JOB(entries)
#else
#define BEGIN_FILL                                                                                 \
    local uint totals[ROW_TOTALS];                                                                 \
    DECLARE_JOB(tables)
#endif
#define DECLARE_JOB(entries)                                                                       \
    fill job = {                                                                                   \
        BATCH_ARGUMENTS, {header, layout}, {tables, entries}, cell_count, {0, 0, 0, 0, 0}};        \
    FOR_GRID (word, spare_length)                                                                  \
        spare_state[word] = 0;                                                                     \
    FOR_AXES(COPY_GUIDE)                                                                           \
    FOR_GROUP (total, ROW_TOTALS)                                                                  \
        totals[total] = 0;                                                                         \
    SYNC()

#define END_FILL commit_tally(&job, totals)

INLINE void commit_tally(const fill *job, local uint *totals) {
    const tally *seen = &job->seen;
    uint mine[ROW_TOTALS] = {seen->rows, lanes_counted(seen->dropped) + seen->outside_by_value,
                             lanes_counted(seen->missing), lanes_counted(seen->rejected)};
    UNROLLED
    for (int i = 0; i < ROW_TOTALS; i++) {
        if (mine[i])
            atomic_add(totals + i, mine[i]);
    }
    SYNC();
    FOR_GROUP (i, ROW_TOTALS)
        if (totals[i])
            add_to_counter(&job->target.header->totals[i], totals[i]);
}

/* For a group that has only repeated rows which another group tallies. */
INLINE void forget_rows(fill *job) {
    tally none = {0, 0, 0, 0, job->seen.outside_by_value};
    job->seen = none;
}

INLINE VECTOR(CELL_TYPE)
    locate_on_axes(const fill *job, const chunk *rows, ints *outside, bool *may_have_nan) {
    VECTOR(CELL_TYPE) found = 0;
#define LOCATE_ON_AXIS(a, type, locator, formula)                                                  \
    {                                                                                              \
        const axis_guide *axis = &job->axes[a];                                                    \
        uints slots =                                                                              \
            find_slots(job->help, axis, type, locator, formula, rows->columns[a], may_have_nan);   \
        *outside |= slots - 1 >= axis->bins;                                                       \
        found = found * (CELL_TYPE)(axis->bins + 2 * FLOW) + CONVERT(CELL_TYPE, slots - !FLOW);    \
    }
    FOR_AXES(LOCATE_ON_AXIS)
#if BY_VALUE
    found = rows->columns[0].narrow & ((1u << 8 * TYPE_BYTES(FIRST_TYPE)) - 1);
#elif DISTINCT
    samples values = rows->columns[0];
    *may_have_nan |= ANY(is_nan(values, FIRST_TYPE));
    if (IS_FLOAT(FIRST_TYPE)) {
        values.narrow = values.narrow == SIGN_32 ? (uints)0 : values.narrow;
        values.wide = values.wide == SIGN_64 ? (ulongs)0 : values.wide;
    }
    samples keys = keys_of(values, FIRST_TYPE);
    found = IS_WIDE(FIRST_TYPE) ? keys.wide : CONVERT(ulong, keys.narrow);
#elif !SPARSE && !FLOW && RANK > 1
    found = *outside ? (uints)UINT_MAX : found;
#endif
    return found;
}

/* Tallies the rows that are rejected or missing, and gives them with those that do not exist. */
INLINE ints set_rows_aside(tally *seen, const chunk *rows, ints outside, ints exists) {
    ints missing = 0;
    ints rejected = 0;
#define FIND_NAN(c, type, layout) missing |= c < RANK ? is_nan(rows->columns[c], type) : (ints)0;
    FOR_COLUMNS(FIND_NAN)
#ifdef VALUE_COLUMN
    missing |= is_nan(rows->columns[VALUE_COLUMN], VALUE_TYPE);
#endif
#ifdef ABSENT_COLUMN
    missing |= rows->columns[ABSENT_COLUMN].narrow != 0;
#endif
#ifdef MASK_COLUMN
    rejected = rows->columns[MASK_COLUMN].narrow == 0;
#endif
    count_lanes(&seen->rejected, rejected & exists);
    count_lanes(&seen->missing, missing & ~rejected & exists);
    count_lanes(&seen->dropped, (missing | rejected) & ~outside & exists);
    return missing | rejected | ~exists;
}

INLINE located locate_existing_rows(fill *job, const chunk *rows, ints exists, bool is_unusual) {
    ints outside = 0;
    located found = {locate_on_axes(job, rows, &outside, &is_unusual)};
    found.has_cell = FLOW ? (ints)-1 : ~outside;
    job->seen.rows -= sum_lanes(exists);
    count_lanes(&job->seen.dropped, outside & exists);
#ifdef VALUE_COLUMN
    is_unusual |= ANY(is_nan(rows->columns[VALUE_COLUMN], VALUE_TYPE));
#endif
#if defined(MASK_COLUMN) || defined(ABSENT_COLUMN)
    is_unusual = true;
#endif
    if (__builtin_expect(is_unusual, 0)) {
        ints aside = set_rows_aside(&job->seen, rows, outside, exists);
        found.has_cell &= ~aside;
#if !SPARSE
        found.cells |= AS(uint, aside);
#endif
    }
#if !SPARSE
    found.has_cell = found.cells < job->cell_count;
#endif
    return found;
}

INLINE located locate_rows(fill *job, const chunk *rows) {
    return locate_existing_rows(job, rows, -1, false);
}

/* Fetches and locates a chunk that may reach past the last row. */
INLINE located locate_leftovers(fill *job, uint row, chunk *rows) {
    fetch_chunk(&job->rows, row, false, rows);
    return locate_existing_rows(job, rows, ~is_past_end(&job->rows, row), true);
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
    add_to_counter(accumulator_words(&job->target, index, 0), amount);
}
