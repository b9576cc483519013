/* A defence against repeated values: each work-item counts one cell in a register. */

#define NO_CELL UINT_MAX

typedef struct {
    uint cell, count;
} hot_cell;

INLINE void flush_hot_cell(fill *job, hot_cell hot) {
    if (hot.count && hot.cell < job->cell_count)
        flush_count(job, hot.cell, hot.count);
}

/* At the end, the work-items probably all hold the same cell, so they pool their counts first. */
INLINE void flush_hot_cells(fill *job, hot_cell hot, local uint pool[2]) {
    if (ITEM == 0) {
        pool[0] = NO_CELL;
        pool[1] = 0;
    }
    SYNC();
    if (hot.count) {
        uint pooled = atomic_cmpxchg(pool, NO_CELL, hot.cell);
        if (pooled == NO_CELL || pooled == hot.cell)
            atomic_add(pool + 1, hot.count);
        else
            flush_hot_cell(job, hot);
    }
    SYNC();
    if (ITEM == 0) {
        hot_cell pooled = {pool[0], pool[1]};
        flush_hot_cell(job, pooled);
    }
}
