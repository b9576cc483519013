/* Strategy for sparse cells: a hash table with linear probing, behind the local cache.
 *
 * Key 0 marks a free slot, so its own cell is an extra one after the table. Groups take rows by
 * ticket, and stop taking them once `fill_limit` slots are filled. The host sets that limit so
 * that the rows in flight cannot fill the table, and goes on in a larger one. */

#define TICKET_ROWS (TILE_ROWS * TILES_PER_TICKET)
#define TICKETS_BETWEEN_FLUSHES HIGHER(TILES_BETWEEN_FLUSHES / TILES_PER_TICKET, 1)

INLINE uint home_slot(ulong key, uint slot_count) {
    key *= 0x9e3779b97f4a7c15ul;
    key = (key ^ key >> 32) * 0xd6e8feb86659fd93ul;
    return (uint)(key >> 32) & (slot_count - 1);
}

INLINE uint claim_slot(const cells *table, uint slot_count, ulong key, uint slot, uint *claimed) {
    if (key == 0) {
        global ulong *mark = (global ulong *)cell_words(table, slot_count);
        if (!WHOLE_LOADS || *mark == 0)
            atom_xchg(mark, 1ul);
        return slot_count;
    }
    for (;; slot = (slot + 1) & (slot_count - 1)) {
        global ulong *held = (global ulong *)cell_words(table, slot);
        /* A key never changes once it is set, and a stale zero only leads to the atomic. */
        ulong seen = WHOLE_LOADS ? *held : 0;
        if (seen == 0) {
            seen = atom_cmpxchg(held, 0ul, key);
            *claimed += seen == 0;
        }
        if (seen == 0 || seen == key)
            return slot;
    }
}

#define FOR_TILE_CHUNKS(u) UNROLLED_ON_GPU for (int u = 0; u < UNROLL; u++)
#define FOR_TILE_ROWS(i) UNROLLED_ON_GPU for (int i = 0; i < UNROLL * WIDTH; i++)

#define KEY_OF(i) LANE(ulong, found[(i) / WIDTH].cells, (i) % WIDTH)

/* A CPU asks for a row's slot, and for where a short probe ends, this many rows early. It would
 * drop most of the requests if they came all at once. */
#define ROWS_AHEAD 24

INLINE void ask_for_slots(const cells *table, const uint *slots, int first, int end) {
    for (int i = first; CPU_LIKE && i < LOWER(end, UNROLL * WIDTH); i++) {
        PREFETCH_TO_WRITE(cell_words(table, slots[i]));
        PREFETCH_TO_WRITE(cell_words(table, slots[i] + 2));
    }
}

INLINE void hash_tile(fill *job, const local_cells *lines, local uint *tags, uint slot_count,
                      uint tile, uint *claimed) {
    chunk chunks[UNROLL];
    located found[UNROLL];
    uint slots[UNROLL * WIDTH];
    if (!COMPACT && tile + TILE_ROWS <= job->rows.row_count) {
        FOR_TILE_CHUNKS (u) {
            fetch_chunk(&job->rows, row_in_tile(tile, u), true, &chunks[u]);
            found[u] = locate_rows(job, &chunks[u]);
        }
    } else {
        FOR_TILE_CHUNKS (u)
            found[u] = locate_leftovers(job, row_in_tile(tile, u), &chunks[u]);
    }
    FOR_TILE_ROWS (i)
        slots[i] = home_slot(KEY_OF(i), slot_count);
    ask_for_slots(&job->target, slots, 0, ROWS_AHEAD);
    FOR_TILE_ROWS (i) {
        ask_for_slots(&job->target, slots, i + ROWS_AHEAD, i + ROWS_AHEAD + 1);
        if (LANE(int, found[i / WIDTH].has_cell, i % WIDTH))
            add_through_cache(lines, tags, &job->target,
                              claim_slot(&job->target, slot_count, KEY_OF(i), slots[i], claimed),
                              payload_in_lane(&chunks[i / WIDTH], i % WIDTH));
    }
}

INLINE uint take_ticket(global state_header *header, local uint *claims, uint fill_limit,
                        uint first_ticket, uint ticket_count) {
    uint filled = atomic_add(&header->filled, *claims) + *claims;
    *claims = 0;
    return filled < fill_limit ? atomic_inc(&header->tickets) - first_ticket : ticket_count;
}

KERNEL(GROUP) fill_cells(FILL_PARAMETERS, uint slot_count, uint fill_limit, uint first_ticket) {
    BEGIN_FILL;
    local uint claims, ticket;
    DECLARE_CACHE;
    uint ticket_count = (row_count - 1) / TICKET_ROWS + 1;
    if (ITEM == 0) {
        claims = 0;
        ticket = take_ticket(header, &claims, fill_limit, first_ticket, ticket_count);
    }
    SYNC();
    do {
        for (uint t = 0; t < TICKETS_BETWEEN_FLUSHES && ticket < ticket_count; t++) {
            uint claimed = 0;
            uint first = ticket * TICKET_ROWS;
            for (uint tile = first; tile < min(first + TICKET_ROWS, row_count); tile += TILE_ROWS)
                hash_tile(&job, &lines, tags, slot_count, tile, &claimed);
            if (claimed)
                atomic_add(&claims, claimed);
            SYNC();
            if (ITEM == 0)
                ticket = take_ticket(header, &claims, fill_limit, first_ticket, ticket_count);
            SYNC();
        }
        flush_cache(&lines, tags, &job);
    } while (ticket < ticket_count);
    END_FILL;
}

/* The old cells are a table with the cell of key 0, or a list of filled ones. */
KERNEL(GROUP)
rehash(global state_header *old_header, uint old_count, uint is_list, global state_header *header,
       cell_layout layout, uint slot_count) {
    cells from = {old_header, layout};
    cells to = {header, layout};
    if (get_global_id(0) == 0) {
        *header = *old_header;
        if (is_list)
            header->filled = old_count;
    }
    FOR_GRID (slot, old_count) {
        global const ulong *old = (global const ulong *)cell_words(&from, slot);
        if (old[0] == 0 && !is_list)
            continue;
        ulong key = slot + 1 == old_count && !is_list ? 0 : old[0];
        uint claimed = 0;
        global ulong *moved = (global ulong *)cell_words(
            &to, claim_slot(&to, slot_count, key, home_slot(key, slot_count), &claimed));
        for (uint i = 1; i < layout.words / 2; i++)
            moved[i] = old[i];
    }
}
