/* Items travel as they lie in memory, so the machines must be of one architecture. An error within
 * MPI ends the job, as is MPI's default. */
#include "mpi/exchange.h"

#include "mpi/world.h"

#include <stdlib.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 1 << 30, /* MPI counts in int */
    TAG = 0
};

static item_merger current_merger; /* MPI passes no state to an operation */

/* MPI wants the result in the place of the later operand. */
static void merge_items(void *earlier, void *later, int *count, MPI_Datatype *type) {
    int size;
    MPI_Type_size(*type, &size);
    max_align_t merged[MAX_ITEM_SIZE / sizeof(max_align_t)];
    for (size_t at = 0; at < (size_t)*count * (size_t)size; at += (size_t)size) {
        current_merger(memcpy(merged, (char *)earlier + at, (size_t)size), (char *)later + at);
        memcpy((char *)later + at, merged, (size_t)size);
    }
}

bool exchange_items(void *state, void *items, size_t count, size_t item_size, item_merger merge,
                    failure *error) {
    if (!world_meet(state, error))
        return false;
    MPI_Datatype type;
    MPI_Op operation;
    current_merger = merge;
    MPI_Type_contiguous((int)item_size, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    /* In rank order, so that a tie of 0 with -0 ends the same way everywhere. */
    MPI_Op_create(merge_items, false, &operation);
    MPI_Allreduce(MPI_IN_PLACE, items, (int)count, type, operation, MPI_COMM_WORLD);
    MPI_Op_free(&operation);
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

static void send_sized(const void *bytes, uint64_t size, int to) {
    send_bytes(&size, sizeof size, to);
    send_bytes(bytes, size, to);
}

/* Here and below, `*bytes` is for the caller to free, after a failure too. */
static bool receive_sized(void **bytes, uint64_t *size, int from, failure *error) {
    receive_bytes(size, sizeof *size, from);
    *bytes = malloc(*size + 1);
    if (!*bytes)
        return fail_memory(error);
    receive_bytes(*bytes, *size, from);
    return true;
}

static bool serialize(clhist_histogram *histogram, void **bytes, uint64_t *size, failure *error) {
    return library_ok(clhist_histogram_serialize(histogram, NULL, 0, size), error) &&
           ((*bytes = malloc(*size)) || fail_memory(error)) &&
           library_ok(clhist_histogram_serialize(histogram, *bytes, *size, size), error);
}

static bool send_histogram(clhist_histogram *histogram, int to, failure *error) {
    void *bytes = NULL;
    uint64_t size = 0;
    bool ok = serialize(histogram, &bytes, &size, error);
    if (ok)
        send_sized(bytes, size, to);
    free(bytes);
    return ok;
}

static bool add_histogram(clhist_histogram *histogram, int from, failure *error) {
    void *bytes = NULL;
    uint64_t size = 0;
    clhist_histogram *part = NULL;
    bool ok = receive_sized(&bytes, &size, from, error) &&
              library_ok(clhist_histogram_deserialize(NULL, bytes, size, &part), error);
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

/* The first process gives `*bytes`. The others get theirs, to free. */
static bool broadcast(world *self, void **bytes, uint64_t *size, failure *error) {
    if (!world_meet(self, error))
        return false;
    MPI_Bcast(size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    if (self->rank > 0 && !(*bytes = malloc(*size)))
        return fail_memory(error);
    if (!world_meet(self, error))
        return false;
    for (size_t done = 0; done < *size; done += MESSAGE_SIZE)
        MPI_Bcast((char *)*bytes + done, next_piece(*size, done), MPI_BYTE, 0, MPI_COMM_WORLD);
    return true;
}

bool exchange_whole_histogram(void *state, clhist_histogram **histogram, failure *error) {
    world *self = state;
    void *bytes = NULL;
    uint64_t size = 0;
    bool ok = (self->rank > 0 || serialize(*histogram, &bytes, &size, error)) &&
              broadcast(self, &bytes, &size, error);
    if (ok && self->rank > 0) {
        clhist_histogram_destroy(*histogram);
        ok = library_ok(clhist_histogram_deserialize(NULL, bytes, size, histogram), error);
    }
    free(bytes);
    return ok;
}

static bool export_search(clhist_quantiles *search, void **bytes, uint64_t *size, failure *error) {
    return library_ok(clhist_quantiles_export_pass(search, NULL, 0, size), error) &&
           ((*bytes = malloc(*size)) || fail_memory(error)) &&
           library_ok(clhist_quantiles_export_pass(search, *bytes, *size, size), error);
}

static bool add_search(clhist_quantiles *search, int from, failure *error) {
    void *bytes = NULL;
    uint64_t size = 0;
    bool ok = receive_sized(&bytes, &size, from, error) &&
              library_ok(clhist_quantiles_import_pass(search, bytes, size, false), error);
    free(bytes);
    return ok;
}

/* Up the same tree, and then from the first process to all. */
bool exchange_search(void *state, clhist_quantiles *search, failure *error) {
    world *self = state;
    void *bytes = NULL;
    uint64_t size = 0;
    bool ok = world_meet(self, error);
    int step = 1;
    for (; ok && step < self->size && !(self->rank & step); step *= 2)
        ok = self->rank + step >= self->size || add_search(search, self->rank + step, error);
    ok = ok && export_search(search, &bytes, &size, error);
    if (ok && self->rank > 0) {
        send_sized(bytes, size, self->rank - step);
        free(bytes);
        bytes = NULL;
    }
    ok = ok && broadcast(self, &bytes, &size, error) &&
         library_ok(clhist_quantiles_import_pass(search, bytes, size, true), error);
    free(bytes);
    return ok;
}
