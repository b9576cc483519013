/* Ranges travel as they lie in memory, so the machines must be of one architecture. An error within
 * MPI ends the job, as is MPI's default. */
#include "mpi/exchange.h"

#include "mpi/world.h"

#include <stdlib.h>

enum {
    MESSAGE_SIZE = 1 << 30, /* MPI counts in int */
    TAG = 0
};

static void merge_ranges(void *from, void *into, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) {
        axis_range *own = (axis_range *)into + i;
        const axis_range *other = (const axis_range *)from + i;
        clhist_range_merge(&own->numbers, &other->numbers);
        clhist_time_range_merge(&own->times, &other->times);
    }
}

bool exchange_ranges(void *state, axis_range *ranges, size_t count, failure *error) {
    if (!world_meet(state, error))
        return false;
    MPI_Datatype type;
    MPI_Op merge;
    MPI_Type_contiguous(sizeof *ranges, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    /* In rank order, so that a tie of 0 with -0 ends the same way everywhere. */
    MPI_Op_create(merge_ranges, false, &merge);
    MPI_Allreduce(MPI_IN_PLACE, ranges, (int)count, type, merge, MPI_COMM_WORLD);
    MPI_Op_free(&merge);
    MPI_Type_free(&type);
    return true;
}

static int next_piece(size_t size, size_t done) {
    return size - done < MESSAGE_SIZE ? (int)(size - done) : MESSAGE_SIZE;
}

static void send_bytes(const void *bytes, size_t size, int to) {
    for (size_t done = 0; done < size; done += MESSAGE_SIZE)
        MPI_Send((const char *)bytes + done, next_piece(size, done), MPI_BYTE, to, TAG,
                 MPI_COMM_WORLD);
}

static void receive_bytes(void *bytes, size_t size, int from) {
    for (size_t done = 0; done < size; done += MESSAGE_SIZE)
        MPI_Recv((char *)bytes + done, next_piece(size, done), MPI_BYTE, from, TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

static bool send_histogram(clhist_histogram *histogram, int to, failure *error) {
    uint64_t size;
    if (!library_ok(clhist_histogram_serialize(histogram, NULL, 0, &size), error))
        return false;
    void *bytes = malloc(size);
    bool ok = bytes ? library_ok(clhist_histogram_serialize(histogram, bytes, size, &size), error)
                    : fail_memory(error);
    if (ok) {
        send_bytes(&size, sizeof size, to);
        send_bytes(bytes, size, to);
    }
    free(bytes);
    return ok;
}

static bool add_histogram(clhist_histogram *histogram, int from, failure *error) {
    uint64_t size = 0;
    receive_bytes(&size, sizeof size, from);
    void *bytes = malloc(size + 1);
    if (!bytes)
        return fail_memory(error);
    receive_bytes(bytes, size, from);
    clhist_histogram *part;
    bool ok = library_ok(clhist_histogram_deserialize(NULL, bytes, size, &part), error);
    free(bytes);
    ok = ok && library_ok(clhist_histogram_merge(histogram, part), error);
    clhist_histogram_destroy(part);
    return ok;
}

/* Up a binomial tree, so that no process takes in more than log2(size) histograms. The library
 * does the adding, so every kind of result merges as it does anywhere else. */
bool exchange_histograms(void *state, clhist_histogram *histogram, failure *error) {
    world *self = state;
    if (!world_meet(self, error))
        return false;
    for (int step = 1; step < self->size; step *= 2) {
        if (self->rank & step)
            return send_histogram(histogram, self->rank - step, error);
        if (self->rank + step < self->size && !add_histogram(histogram, self->rank + step, error))
            return false;
    }
    return true;
}
