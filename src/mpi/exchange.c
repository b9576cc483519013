/* Everything travels as bytes, so the machines must be of one architecture. An error within MPI
 * ends the job, as is MPI's default. */
#include "mpi/exchange.h"

#include "mpi/world.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MESSAGE_SIZE = 1 << 30, /* MPI counts in int */
    TAG = 0
};

/* A state without its arrays, which follow it: the keys and then each accumulator. */
typedef struct envelope {
    clhist_state state;
    char names[CLHIST_MAX_ACCUMULATORS][8];
} envelope;

static void merge_ranges(void *from, void *into, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++)
        clhist_range_merge((clhist_range *)into + i, (const clhist_range *)from + i);
}

bool exchange_ranges(void *state, clhist_range *ranges, size_t count, failure *error) {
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

static size_t keys_size(const clhist_state *state) {
    return state->cells * clhist_type_size(state->key_type);
}

static size_t accumulator_size(const clhist_state *state, uint32_t index) {
    const clhist_accumulator *accumulator = &state->accumulators[index];
    return state->cells * accumulator->width * clhist_type_size(accumulator->type);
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
    envelope head = {.state = {.size = sizeof head.state}};
    const clhist_state *state = &head.state;
    if (!library_ok(clhist_histogram_export(histogram, &head.state), error))
        return false;
    for (uint32_t i = 0; i < state->accumulator_count; i++)
        snprintf(head.names[i], sizeof head.names[i], "%s", state->accumulators[i].name);
    send_bytes(&head, sizeof head, to);
    send_bytes(state->keys, keys_size(state), to);
    for (uint32_t i = 0; i < state->accumulator_count; i++)
        send_bytes(state->accumulators[i].data, accumulator_size(state, i), to);
    return true;
}

static bool receive_array(size_t size, int from, void **array, failure *error) {
    *array = malloc(size + 1);
    if (!*array)
        return fail_memory(error);
    receive_bytes(*array, size, from);
    return true;
}

static bool add_histogram(clhist_histogram *histogram, int from, failure *error) {
    envelope head = {0};
    clhist_state *state = &head.state;
    void *keys = NULL, *arrays[CLHIST_MAX_ACCUMULATORS] = {0};
    receive_bytes(&head, sizeof head, from);
    bool ok = !state->key_type || receive_array(keys_size(state), from, &keys, error);
    state->keys = keys;
    for (uint32_t i = 0; ok && i < state->accumulator_count; i++) {
        ok = receive_array(accumulator_size(state, i), from, &arrays[i], error);
        state->accumulators[i].name = head.names[i];
        state->accumulators[i].data = arrays[i];
    }
    ok = ok && library_ok(clhist_histogram_import(histogram, state), error);
    free(keys);
    for (uint32_t i = 0; i < CLHIST_MAX_ACCUMULATORS; i++)
        free(arrays[i]);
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
