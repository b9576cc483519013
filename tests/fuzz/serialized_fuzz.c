/* Deserialises any bytes, as unpickling does, and works with what comes of them. */
#include <clhist.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    MOST_BINS = 1 << 12,
    MOST_CELLS = 1 << 16
};

/* A few bytes may rightly ask for 2^28 edges. An axis's record starts with its kind and bins. */
static bool may_have_many_edges(const uint8_t *data, size_t size) {
    uint64_t words[2];
    for (size_t at = 0; at + sizeof words <= size; at += sizeof *words) {
        memcpy(words, data + at, sizeof words);
        if (words[0] <= CLHIST_AXIS_TIME && words[1] > MOST_BINS && words[1] <= CLHIST_MAX_BINS)
            return true;
    }
    return false;
}

static void insist(bool holds) {
    if (!holds)
        abort();
}

static void *bytes_of(clhist_histogram *histogram, uint64_t *size) {
    insist(clhist_histogram_serialize(histogram, NULL, 0, size) == CLHIST_OK);
    void *bytes = malloc(*size);
    insist(bytes && clhist_histogram_serialize(histogram, bytes, *size, size) == CLHIST_OK);
    return bytes;
}

/* What was accepted can be written, and that comes back with as many cells. */
static void serialize_again(clhist_histogram *histogram, uint64_t cells) {
    uint64_t size, cells_again;
    void *bytes = bytes_of(histogram, &size);
    clhist_histogram *again;
    insist(clhist_histogram_deserialize(NULL, bytes, size, &again) == CLHIST_OK);
    insist(clhist_histogram_cells(again, &cells_again) == CLHIST_OK && cells_again == cells);
    clhist_histogram_merge(again, histogram);
    clhist_histogram_destroy(again);
    free(bytes);
}

/* Some of these do not suit some histograms, and are refused. */
static void work_with(clhist_histogram *histogram, uint64_t cells) {
    static double values[MOST_CELLS];
    clhist_histogram_read_values(histogram, 0, values, cells);
    clhist_histogram_read_values(histogram, CLHIST_READ_DENSITY, values, cells);
    clhist_histogram_read_variances(histogram, 0, values, cells);
    clhist_histogram_estimate_quantiles(histogram, &(double){0.5}, 1, values);
    clhist_histogram *made[2];
    clhist_histogram_project(histogram, &(uint32_t){0}, 1, &made[0]);
    clhist_histogram_calculate(histogram, CLHIST_DIVIDE, histogram, &made[1]);
    clhist_histogram_destroy(made[0]);
    clhist_histogram_destroy(made[1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (may_have_many_edges(data, size))
        return -1;
    clhist_histogram *histogram;
    if (clhist_histogram_deserialize(NULL, data, size, &histogram) != CLHIST_OK) {
        insist(!histogram && *clhist_last_error());
        return 0;
    }
    uint64_t cells;
    insist(clhist_histogram_cells(histogram, &cells) == CLHIST_OK);
    if (cells <= MOST_CELLS) {
        serialize_again(histogram, cells);
        work_with(histogram, cells);
    }
    clhist_histogram_destroy(histogram);
    return 0;
}
