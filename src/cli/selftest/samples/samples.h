/* Generated samples in host memory. */
#ifndef CLI_SELFTEST_SAMPLES_SAMPLES_H
#define CLI_SELFTEST_SAMPLES_SAMPLES_H

#include "io/error.h"

typedef enum sample_distribution {
    DISTRIBUTION_NORMAL = 1,
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_ZIPF,
    DISTRIBUTION_SORTED,
    DISTRIBUTION_CONSTANT
} sample_distribution;

typedef enum sample_layout {
    LAYOUT_ROWS = 1, /* a row's coordinates lie together, and the weights apart */
    LAYOUT_COLUMNS,  /* a block for each axis */
    LAYOUT_RECORDS   /* one block: 8 unused bytes, the coordinates, the weight */
} sample_layout;

/* The values depend on neither the layout nor the threads. */
typedef struct sample_recipe {
    clhist_type type;
    uint32_t rank;
    uint64_t rows;
    sample_layout layout;
    sample_distribution distribution;
    bool weighted;
    uint64_t seed;
    uint32_t threads; /* 0 means one for each core */
} sample_recipe;

typedef struct sample_column {
    uint32_t block;
    uint64_t offset;
    clhist_type type;
    int64_t stride;
} sample_column;

enum {
    MAX_SAMPLE_BLOCKS = CLHIST_MAX_RANK + 1
};

/* Each block holds its bytes `copies` times over, which is too much for any cache. Runs take the
 * copies in turn. */
typedef struct sample_set {
    sample_recipe recipe;
    sample_column columns[CLHIST_MAX_RANK + 1]; /* the coordinates, then the weights */
    char *blocks[MAX_SAMPLE_BLOCKS];
    uint64_t block_bytes[MAX_SAMPLE_BLOCKS]; /* of one copy */
    uint32_t block_count;
    uint64_t copies, turn;
} sample_set;

/* Lays the samples out, and allocates nothing. */
sample_set samples_plan(const sample_recipe *recipe);

/* Free the samples after a failure too. */
bool samples_generate(sample_set *samples, failure *error);
void samples_free(sample_set *samples);

/* Of one copy. */
uint64_t samples_bytes(const sample_set *samples);

clhist_column samples_column(const sample_set *samples, uint32_t column, uint64_t copy);

/* Number `index` of a seeded stream that is uniform on [0, 1). */
double random_uniform(uint64_t seed, uint64_t stream, uint64_t index);

#endif
