/* Strategy: a radix sort of the rows' cells, then a search for each cell's end if they are dense,
 * or a reduction by key if they are sparse.
 *
 * Each work-item owns a run of `run_rows` keys, which makes every pass stable. At first a run is
 * only as full as `lengths` says, since rows without a cell are left out. Where there is more to
 * add than a count, each key carries the number of its row. */

#define DIGITS (1 << DIGIT_BITS)
#define RUN ((uint)get_global_id(0))
#define RUNS ((uint)get_global_size(0))

typedef CELL_TYPE sort_key;

#define RUN_PARAMETERS                                                                             \
    global sort_progress *progress, global uint *lengths, uint run_rows, global sort_key *keys,    \
        global uint *origins

INLINE uint2 my_run(global const sort_progress *progress, global const uint *lengths, uint run_rows,
                    bool is_first_pass) {
    uint begin = RUN * run_rows;
    return (uint2)(begin,
                   is_first_pass ? begin + lengths[RUN] : min(begin + run_rows, progress->length));
}

KERNEL(GROUP) fill_cells(FILL_PARAMETERS, RUN_PARAMETERS) {
    BEGIN_FILL;
    uint begin = RUN * run_rows;
    uint end = begin;
    ulong ones = 0;
    ulong zeros = 0;
    for (uint row = begin; row < min(begin + run_rows, row_count); row += WIDTH) {
        chunk rows;
        located found;
        if (!COMPACT && row + WIDTH <= row_count) {
            fetch_chunk(&job.rows, row, true, &rows);
            found = locate_rows(&job, &rows);
        } else {
            found = locate_leftovers(&job, row, &rows);
        }
        FOR_LANES (lane) {
            if (!LANE(int, found.has_cell, lane))
                continue;
            sort_key key = LANE(sort_key, found.cells, lane);
            ones |= key;
            zeros |= ~key;
            if (!COUNTS_ONLY)
                origins[end] = row + lane;
            keys[end++] = key;
        }
    }
    lengths[RUN] = end - begin;
    UNROLLED
    for (int word = 0; word < 2 * SPARSE; word++) {
        atomic_or(progress->ones + word, (uint)(ones >> 32 * word));
        atomic_or(progress->zeros + word, (uint)(zeros >> 32 * word));
    }
    END_FILL;
}

/* `starts` has a row for each digit and a column for each run, then the total of each row. */
KERNEL(GROUP) count_digits(RUN_PARAMETERS, global uint *starts, uint shift, uint is_first_pass) {
    uint counts[DIGITS];
    for (int digit = 0; digit < DIGITS; digit++)
        counts[digit] = 0;
    uint2 run = my_run(progress, lengths, run_rows, is_first_pass);
    for (uint i = run.x; i < run.y; i++)
        counts[(keys[i] >> shift) % DIGITS]++;
    for (int digit = 0; digit < DIGITS; digit++)
        starts[digit * RUNS + RUN] = counts[digit];
}

/* Each group replaces one row with its running sums. */
KERNEL(GROUP) scan_rows(global uint *starts, uint runs) {
    local uint sums[GROUP];
    global uint *row = starts + get_group_id(0) * runs;
    uint2 mine = share_of(runs, ITEM, GROUP);
    uint sum = 0;
    for (uint i = mine.x; i < mine.y; i++)
        sum += row[i];
    sums[ITEM] = sum;
    SYNC();
    sum = 0;
    for (uint item = 0; item < ITEM; item++)
        sum += sums[item];
    for (uint i = mine.x; i < mine.y; i++) {
        uint count = row[i];
        row[i] = sum;
        sum += count;
    }
    if (ITEM == GROUP - 1)
        starts[get_num_groups(0) * runs + get_group_id(0)] = sum;
}

KERNEL(GROUP)
move_keys(RUN_PARAMETERS, global const uint *starts, uint shift, uint is_first_pass,
          global sort_key *moved_keys, global uint *moved_origins) {
    uint next[DIGITS];
    uint total = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
        next[digit] = total + starts[digit * RUNS + RUN];
        total += starts[DIGITS * RUNS + digit];
    }
    uint2 run = my_run(progress, lengths, run_rows, is_first_pass);
    for (uint i = run.x; i < run.y; i++) {
        sort_key key = keys[i];
        uint place = next[(key >> shift) % DIGITS]++;
        moved_keys[place] = key;
        if (!COUNTS_ONLY)
            moved_origins[place] = origins[i];
    }
    if (is_first_pass && RUN == 0)
        progress->length = total;
}

#if SPARSE
INLINE bool starts_cell(global const sort_key *keys, uint i) {
    return i == 0 || keys[i] != keys[i - 1];
}

KERNEL(GROUP) count_cells(RUN_PARAMETERS, global uint *starts) {
    uint2 run = my_run(progress, lengths, run_rows, false);
    uint count = 0;
    for (uint i = run.x; i < run.y; i++)
        count += starts_cell(keys, i);
    starts[RUN] = count;
}
#else
INLINE uint count_keys_below(global const sort_key *keys, uint length, uint cell) {
    uint low = 0;
    while (low < length) {
        uint middle = low + (length - low) / 2;
        if (keys[middle] < cell)
            low = middle + 1;
        else
            length = middle;
    }
    return low;
}

KERNEL(GROUP) search_ends(RUN_PARAMETERS, global state_header *header, uint cell_count) {
    FOR_GRID (cell, cell_count) {
        uint end = count_keys_below(keys, progress->length, cell + 1);
        if (end > 0 && keys[end - 1] == cell)
            ((global ulong *)(header + 1))[cell] += end - count_keys_below(keys, end, cell);
    }
}
#endif

/* A cell may span runs, so the updates are atomic. */
KERNEL(GROUP)
reduce_runs(BATCH_PARAMETERS, RUN_PARAMETERS, global const uint *starts,
            global state_header *header, cell_layout layout) {
    batch rows = BATCH_ARGUMENTS;
    cells target = {header, layout};
    uint2 run = my_run(progress, lengths, run_rows, false);
    uint cell = SPARSE ? starts[RUN] - 1 : 0;
    uint count = 0;
    for (uint i = run.x; i < run.y; i++) {
#if SPARSE
        if (starts_cell(keys, i))
            *(global ulong *)cell_words(&target, ++cell) = keys[i];
#else
        cell = keys[i];
#endif
        count++;
        if (!COUNTS_ONLY) {
            add_row(&target, cell, payload_of_row(&rows, origins[i]));
        } else if (i + 1 == run.y || keys[i + 1] != keys[i]) {
            add_to_counter(accumulator_words(&target, cell, 0), count);
            count = 0;
        }
    }
}
