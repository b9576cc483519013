#include "cli/selftest/samples/samples.h"

#include "cli/steps/memory.h"
#include "system/resources.h"
#include "system/threads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ALIGNMENT = 256,
    HUGE_PAGE = 2 << 20,
    RECORD_PREFIX = 8,
    CHUNK_ROWS = 4096, /* even, because normal values come in pairs */
    FEW_ROWS = 100000, /* with fewer, a launch takes longer than the reading, cached or not */
    FEW_COPIES = 8,
    WEIGHT_STREAM = CLHIST_MAX_RANK
};

/* The finalizer of SplitMix64 (Steele, Lea and Flood). */
static uint64_t mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

double random_uniform(uint64_t seed, uint64_t stream, uint64_t index) {
    const uint64_t step = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t start = mix(mix(seed + step) + stream);
    return (double)(mix(start + index * step) >> 11) * 0x1p-53;
}

static void draw_normal(const sample_recipe *recipe, uint32_t axis, uint64_t first, size_t count,
                        double *values) {
    for (size_t i = 0; i < count; i += 2) { /* the Box-Muller transform */
        double radius = 1000 * sqrt(-2 * log(1 - random_uniform(recipe->seed, axis, first + i)));
        double angle = 2 * M_PI * random_uniform(recipe->seed, axis, first + i + 1);
        values[i] = 1000 + radius * cos(angle);
        values[i + 1] = 1000 + radius * sin(angle);
    }
}

static double draw_other(const sample_recipe *recipe, uint32_t axis, uint64_t row) {
    double uniform = random_uniform(recipe->seed, axis, row);
    switch (recipe->distribution) {
    case DISTRIBUTION_UNIFORM:
        return -2000 + 6000 * uniform;
    case DISTRIBUTION_ZIPF: /* k from 1 to 4000, with a chance close to proportional to 1 / k */
        return floor(exp(uniform * log(4001)));
    case DISTRIBUTION_SORTED:
        return -2000 + 6000 * (((double)row + uniform) / (double)recipe->rows);
    default:
        return 1000;
    }
}

static void draw(const sample_set *samples, uint32_t column, uint64_t first, size_t count,
                 double *values) {
    const sample_recipe *recipe = &samples->recipe;
    if (column == recipe->rank) {
        /* Cut to the type's digits, since rounding could give 1. */
        double scale = samples->columns[column].type == CLHIST_F32 ? 0x1p24 : 0x1p53;
        for (size_t i = 0; i < count; i++)
            values[i] =
                floor(scale * random_uniform(recipe->seed, WEIGHT_STREAM, first + i)) / scale;
    } else if (recipe->distribution == DISTRIBUTION_NORMAL) {
        draw_normal(recipe, column, first, count, values);
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] = draw_other(recipe, column, first + i);
    }
}

#define STORE(type, value)                                                                         \
    memcpy(place, &(type){(type)(value)}, sizeof(type));                                           \
    break

/* Unsigned types are shifted and 8-bit ones scaled, so that they hold four deviations each way. */
static void store(char *place, clhist_type type, double value) {
    switch (type) {
    case CLHIST_F16:
    case CLHIST_BF16: /* these are never generated */
        break;
    case CLHIST_F32:
        STORE(float, value);
    case CLHIST_F64:
        STORE(double, value);
    case CLHIST_I8:
        STORE(int8_t, fmin(fmax(floor((value - 1000) / 32), INT8_MIN), INT8_MAX));
    case CLHIST_BOOL:
    case CLHIST_U8:
        STORE(uint8_t, fmin(fmax((value + 3096) / 32, 0), UINT8_MAX));
    case CLHIST_I16:
        STORE(int16_t, floor(value));
    case CLHIST_U16:
        STORE(uint16_t, fmax(value + 3096, 0));
    case CLHIST_I32:
        STORE(int32_t, floor(value));
    case CLHIST_U32:
        STORE(uint32_t, fmax(value + 3096, 0));
    case CLHIST_I64:
        STORE(int64_t, floor(value));
    case CLHIST_U64:
        STORE(uint64_t, fmax(value + 3096, 0));
    }
}

static void generate_chunk(void *state, uint64_t chunk) {
    const sample_set *samples = state;
    const sample_recipe *recipe = &samples->recipe;
    double values[CHUNK_ROWS];
    uint64_t first = chunk * CHUNK_ROWS;
    size_t count = recipe->rows - first < CHUNK_ROWS ? recipe->rows - first : CHUNK_ROWS;
    for (uint32_t i = 0; i < recipe->rank + recipe->weighted; i++) {
        const sample_column *column = &samples->columns[i];
        char *start = samples->blocks[column->block] + column->offset + first * column->stride;
        draw(samples, i, first, count, values);
        for (size_t row = 0; row < count; row++)
            store(start + row * column->stride, column->type, values[row]);
    }
}

static uint64_t round_up(uint64_t number, uint64_t unit) {
    return (number + unit - 1) / unit * unit;
}

static uint32_t add_block(sample_set *samples, uint64_t stride) {
    samples->block_bytes[samples->block_count] = round_up(stride * samples->recipe.rows, ALIGNMENT);
    return samples->block_count++;
}

sample_set samples_plan(const sample_recipe *recipe) {
    sample_set samples = {.recipe = *recipe};
    clhist_type weight_type = recipe->type == CLHIST_F32 ? CLHIST_F32 : CLHIST_F64;
    uint64_t size = clhist_type_size(recipe->type), weight_size = clhist_type_size(weight_type);
    bool records = recipe->layout == LAYOUT_RECORDS, apart = recipe->layout == LAYOUT_COLUMNS;
    uint64_t first = records ? RECORD_PREFIX : 0;
    uint64_t weight_offset = round_up(first + recipe->rank * size, weight_size);
    uint64_t stride = records ? weight_offset + weight_size : (apart ? 1 : recipe->rank) * size;
    for (uint32_t axis = 0; axis < recipe->rank; axis++)
        samples.columns[axis] =
            (sample_column){apart || axis == 0 ? add_block(&samples, stride) : 0,
                            apart ? 0 : first + axis * size, recipe->type, (int64_t)stride};
    if (recipe->weighted && records)
        samples.columns[recipe->rank] =
            (sample_column){0, weight_offset, weight_type, (int64_t)stride};
    else if (recipe->weighted)
        samples.columns[recipe->rank] =
            (sample_column){add_block(&samples, weight_size), 0, weight_type, (int64_t)weight_size};
    return samples;
}

uint64_t samples_bytes(const sample_set *samples) {
    uint64_t bytes = 0;
    for (uint32_t block = 0; block < samples->block_count; block++)
        bytes += samples->block_bytes[block];
    return bytes;
}

/* Twice the host's last cache, and enough for any GPU's. */
static double rotation_bytes(void) {
    double cache = 0;
#ifdef _SC_LEVEL3_CACHE_SIZE
    cache = (double)sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
    return fmin(fmax(2 * cache, 0x1p28), 0x1p29);
}

/* Large blocks get huge pages where the system has them, as NumPy's arrays do. */
static char *allocate(uint64_t size) {
    uint64_t unit = size >= 2 * HUGE_PAGE ? HUGE_PAGE : ALIGNMENT;
    char *block = aligned_alloc(unit, round_up(size, unit));
    if (block && unit == HUGE_PAGE)
        madvise(block, size, MADV_HUGEPAGE);
    return block;
}

bool samples_generate(sample_set *samples, failure *error) {
    double bytes = (double)samples_bytes(samples);
    samples->copies = (uint64_t)ceil(rotation_bytes() / bytes);
    if (samples->recipe.rows < FEW_ROWS)
        samples->copies = FEW_COPIES;
    if (!memory_check(bytes * (double)samples->copies, "the samples", error))
        return false;
    for (uint32_t block = 0; block < samples->block_count; block++) {
        uint64_t size = samples->block_bytes[block];
        samples->blocks[block] = allocate(size * samples->copies);
        if (!samples->blocks[block])
            return fail_memory(error);
    }
    const sample_recipe *recipe = &samples->recipe;
    run_in_parallel(recipe->threads ? recipe->threads : usable_cores(), generate_chunk, samples,
                    round_up(recipe->rows, CHUNK_ROWS) / CHUNK_ROWS);
    for (uint32_t block = 0; block < samples->block_count; block++) {
        uint64_t size = samples->block_bytes[block];
        for (uint64_t copy = 1; copy < samples->copies; copy++)
            memcpy(samples->blocks[block] + copy * size, samples->blocks[block], size);
    }
    return true;
}

void samples_free(sample_set *samples) {
    for (uint32_t block = 0; block < samples->block_count; block++) {
        free(samples->blocks[block]);
        samples->blocks[block] = NULL;
    }
}

clhist_column samples_column(const sample_set *samples, uint32_t column, uint64_t copy) {
    const sample_column *place = &samples->columns[column];
    uint64_t offset = copy * samples->block_bytes[place->block] + place->offset;
    return (clhist_column){samples->blocks[place->block] + offset, place->type, place->stride};
}
