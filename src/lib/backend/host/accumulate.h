/* The second stage: adding a block of rows to the slots of a table. */
#ifndef CLHIST_BACKEND_HOST_ACCUMULATE_H
#define CLHIST_BACKEND_HOST_ACCUMULATE_H

#include "backend/host/table.h"
#include "backend/host/vector/code.h"

enum {
    MOST_STREAMS = 4
};

/* Memory that later blocks will read. Adding asks for it a little at a time, so that it arrives
 * while the core is busy. */
typedef struct read_ahead {
    uint32_t count;
    struct {
        uintptr_t address; /* of the first row that is wanted */
        uint64_t row_bytes;
    } streams[MOST_STREAMS];
} read_ahead;

/* Narrow counters pay `home`, which other threads may be doing too. Only exact sums can fail. */
clhist_status accumulate_block(host_table *table, const schema *shape, const rows *batch,
                               const row_block *block, const read_ahead *wanted, store *home);

clhist_status accumulate_exactly(slot_array *digits, uint64_t slots, const schema *shape,
                                 const rows *batch, const row_block *block, uint32_t first_spare,
                                 uint32_t end_of_spares);

#endif
