/* How kernels find the bins of each axis, for samples of given types. See cl/common/locate.cl. */
#ifndef CLHIST_PLAN_GUIDES_H
#define CLHIST_PLAN_GUIDES_H

#include "core/schema.h"
#include "interface.h"
#include "plan/tuning.h"

typedef enum locator {
    LOCATOR_GUESS32,
    LOCATOR_GUESS64,
    LOCATOR_MIDWAY,
    LOCATOR_NEAREST,
    LOCATOR_TABLE,
    LOCATOR_BITS_TABLE
} locator;

/* What the planner needs to know of the guides. */
typedef struct guide_summary {
    locator locators[CLHIST_MAX_RANK];
    uint8_t formulas[CLHIST_MAX_RANK]; /* EDGES_LISTED and its like */
    uint32_t entry_count;              /* the look-up tables, which come first in the tables */
    uint32_t search_steps;             /* the most that one row can need */
} guide_summary;

typedef struct guides {
    guide_summary summary;
    axis_guide axes[CLHIST_MAX_RANK];
    uint32_t *tables; /* for the caller to free, also after a failure */
    uint64_t table_words;
} guides;

/* `imposed` is NULL to choose the locators and formulas. Any suit a few even bins. */
clhist_status guides_create(const schema *shape, const clhist_type *types, const tuning *tuned,
                            const guide_summary *imposed, guides *made);

/* For one axis of 8- or 16-bit samples: replaces the tables with the cell of every value. */
clhist_status guides_map_values(const schema *shape, clhist_type type, guides *made);

#endif
