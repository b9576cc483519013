#include "io/saved/uhi_storage.h"

#ifdef HAVE_JANSSON

#include "io/saved/json_numbers.h"

#include <jansson.h>
#include <string.h>

enum {
    SMALL_CELLS = 1 << 20,
    MAX_UNLISTED_RATIO = 256
};

static bool has_shape(const json_t *item, const cell_span *spans, uint32_t rank) {
    double value = 0;
    if (rank == 0)
        return real_of_json(item, &value);
    bool ok = json_is_array(item) && json_array_size(item) == spans->count;
    for (size_t i = 0; ok && i < spans->count; i++)
        ok = has_shape(json_array_get(item, i), spans + 1, rank - 1);
    return ok;
}

/* NULL, with a failure, unless it has a number for each listed cell. */
static const json_t *find_array(const uhi_storage *storage, const char *key) {
    const json_t *array = json_object_get(storage->object, key);
    if (storage->is_sparse ? has_shape(array, &(cell_span){.count = storage->listed}, 1)
                           : has_shape(array, storage->spans, storage->loader->saved.options.rank))
        return array;
    if (json_is_string(array))
        loader_complain(storage->loader, "its %s are in another file, '%s'", key,
                        json_string_value(array));
    else
        loader_complain(storage->loader, "its %s are not one number for each cell", key);
    return NULL;
}

static bool flatten(const json_t *item, clhist_type type, void *array, uint64_t *cell) {
    number value = {json_is_integer(item) ? NUMBER_SIGNED : NUMBER_REAL, 0,
                    (uint64_t)json_integer_value(item)};
    if (real_of_json(item, &value.real))
        return store_number(&value, type, array, (*cell)++);
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(item); i++)
        ok = flatten(json_array_get(item, i), type, array, cell);
    return ok;
}

static bool allocate_keys(uhi_storage *storage) {
    result_loader *loader = storage->loader;
    storage->keys = arena_allocate(&loader->memory, storage->listed, 8, loader->error);
    return storage->keys != NULL;
}

static bool read_index(uhi_storage *storage, const json_t *index) {
    result_loader *loader = storage->loader;
    uint32_t rank = loader->saved.options.rank;
    storage->listed = json_array_size(json_array_get(index, 0));
    if (!has_shape(index, (cell_span[]){{.count = rank}, {.count = storage->listed}}, 2))
        return fail_member(loader, "index");
    if (!allocate_keys(storage))
        return false;
    for (uint32_t axis = 0; axis < rank; axis++) {
        uint64_t extent = cells_along(loader_axis(loader, axis));
        for (uint64_t cell = 0; cell < storage->listed; cell++) {
            const json_t *item = json_array_get(json_array_get(index, axis), cell);
            uint64_t place = (uint64_t)json_integer_value(item);
            if (!json_is_integer(item) || place >= storage->spans[axis].count)
                return fail_invalid(loader, "'index' points outside axis %u", (unsigned)axis);
            storage->keys[cell] = storage->keys[cell] * extent + storage->spans[axis].first + place;
        }
    }
    return true;
}

static bool list_all_cells(uhi_storage *storage) {
    result_loader *loader = storage->loader;
    uint32_t rank = loader->saved.options.rank;
    if (!find_array(storage, "values"))
        return false;
    storage->listed = 1;
    for (uint32_t axis = 0; axis < rank; axis++)
        storage->listed *= storage->spans[axis].count;
    if (storage->listed == loader_dense_cells(loader))
        return true;
    if (!allocate_keys(storage))
        return false;
    for (uint64_t cell = 0; cell < storage->listed; cell++) {
        uint64_t rest = cell, stride = 1;
        for (uint32_t axis = rank; axis-- > 0;) {
            cell_span span = storage->spans[axis];
            storage->keys[cell] += (span.first + rest % span.count) * stride;
            rest /= span.count;
            stride *= cells_along(loader_axis(loader, axis));
        }
    }
    return true;
}

bool storage_open(uhi_storage *storage) {
    const json_t *index = json_object_get(storage->object, "index");
    storage->is_sparse = index != NULL;
    storage->is_empty =
        json_object_size(storage->object) == 1 && json_object_get(storage->object, "type");
    if (storage->is_empty)
        return allocate_keys(storage);
    return index ? read_index(storage, index) : list_all_cells(storage);
}

bool storage_read(const uhi_storage *storage, const char *key, clhist_type type,
                  const void **data) {
    result_loader *loader = storage->loader;
    const json_t *nested = storage->is_empty ? NULL : find_array(storage, key);
    if (!nested && !storage->is_empty)
        return false;
    void *array = arena_allocate(&loader->memory, storage->listed, 8, loader->error);
    uint64_t cell = 0;
    *data = array;
    return array && (flatten(nested, type, array, &cell) || fail_member(loader, key));
}

bool storage_suits_dense(const uhi_storage *storage) {
    return loader_dense_cells(storage->loader) <=
           MAX_UNLISTED_RATIO * storage->listed + SMALL_CELLS;
}

void storage_set_keys(const uhi_storage *storage) {
    clhist_state *state = &storage->loader->state;
    state->cells = storage->listed;
    state->keys = storage->keys;
    state->key_type = storage->keys ? CLHIST_U64 : 0;
}

bool storage_read_accumulator(const uhi_storage *storage, clhist_accumulator *raw) {
    return storage_read(storage, strcmp(raw->name, "ww") == 0 ? "variances" : "values", raw->type,
                        &raw->data);
}

#endif
