/* Merging and converting, on the host's accumulators. */
#include <stdlib.h>

#include "api/plain.h"
#include "core/axes/labels.h"
#include "core/regrid.h"

clhist_status clhist_histogram_convert(clhist_histogram *histogram, bool sparse,
                                       clhist_histogram **result) {
    REQUIRE_POINTER(result);
    *result = NULL;
    TRY(histogram_gather(histogram));
    REQUIRE(sparse || !schema_is_distinct(&histogram->shape),
            "distinct values have no grid, so they cannot be made dense");
    TRY(histogram_create_like(histogram, NULL, 0, sparse, result));
    (*result)->derived = histogram->derived;
    return histogram_keep_if_ok(result, store_add(&(*result)->shards.home, &(*result)->shape,
                                                  &histogram->shards.home, NULL));
}

/* `numbers` is for the caller to free, also after a failure. */
static clhist_status unite_labels(label_set *into, const label_set *from, uint32_t **numbers) {
    *numbers = calloc((size_t)from->count + 1, sizeof **numbers);
    if (!*numbers)
        return OUT_OF_MEMORY("uniting labels");
    /* The type of an axis with no labels may be a guess, as for a file with no rows. */
    if (into->count == 0 && from->count > 0)
        into->type = from->type;
    clhist_labels listed = labels_describe(from);
    for (uint32_t i = 0; i < from->count; i++) {
        label entry;
        TRY(label_at(&listed, i, &entry));
        TRY(labels_find_or_add(into, &entry, &(*numbers)[i]));
    }
    return CLHIST_OK;
}

/* Cells with new labels wait in the plain histogram, so that many small merges stay cheap. */
static clhist_status add_by_labels(clhist_histogram *into, const clhist_histogram *from,
                                   uint32_t **numbers) {
    const schema *shape = &into->shape;
    for (uint32_t a = 0; a < shape->rank; a++)
        if (shape->axes[a].labels)
            TRY(schema_blame_axis(
                shape, a,
                unite_labels(shape->axes[a].labels, from->shape.axes[a].labels, &numbers[a])));
    bool must_wait = has_waiting_labels(into);
    if (must_wait)
        TRY(plain_make_room(into));
    clhist_histogram *target = must_wait ? into->plain : into;
    regrid change;
    regrid_init(&change, &from->shape, &target->shape);
    for (uint32_t a = 0; a < shape->rank; a++)
        change.moves[a].bins = numbers[a];
    return regrid_add(&change, &from->shards.home, &target->shards.home);
}

static clhist_status add_cells(clhist_histogram *into, const clhist_histogram *from) {
    if (into->shape.is_plain)
        return store_add(&into->shards.home, &into->shape, &from->shards.home, NULL);
    label_mark mark = mark_labels(into);
    uint32_t *numbers[CLHIST_MAX_RANK] = {0};
    clhist_status status = add_by_labels(into, from, numbers);
    if (status != CLHIST_OK)
        restore_labels(into, &mark);
    for (uint32_t a = 0; a < CLHIST_MAX_RANK; a++)
        free(numbers[a]);
    return status;
}

clhist_status clhist_histogram_merge(clhist_histogram *into, clhist_histogram *from) {
    TRY(histogram_check(into));
    TRY(histogram_check(from));
    TRY(schema_check_compatible(&into->shape, &from->shape));
    TRY(histogram_gather(from));
    derivation derived = into->derived;
    TRY(derivation_add(&derived, from->derived));
    /* Whether distinct values can share a type must be known before any is added. */
    if (schema_is_distinct(&into->shape))
        TRY(shards_drain(&into->shards));
    clhist_histogram *copy = NULL;
    if (into == from)
        TRY(clhist_histogram_convert(from, from->shape.sparse, &copy));
    clhist_status status = add_cells(into, copy ? copy : from);
    clhist_histogram_destroy(copy);
    if (status == CLHIST_OK)
        into->derived = derived;
    return status;
}
