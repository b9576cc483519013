/* Collecting keys for a sort, in no particular order. A group first numbers the keys of a tile,
 * and then takes room for all of them at once. */

#define LIST_PARAMETERS global sort_progress *progress, global ulong *keys, global uint *origins

typedef struct {
    local uint *words; /* the keys in this tile, where they go, then as `ones` and `zeros` */
    ulong ones, zeros;
} key_list;

#define DECLARE_KEY_LIST(name)                                                                     \
    local uint name##_words[6];                                                                    \
    key_list name = {name##_words, 0, 0};                                                          \
    FOR_GROUP (word, 6)                                                                            \
        name##_words[word] = 0;                                                                    \
    SYNC()

INLINE uint number_key(key_list *list, ulong key) {
    list->ones |= key;
    list->zeros |= ~key;
    return GROUP == 1 ? list->words[0]++ : atomic_inc(list->words);
}

/* Gives the place of the tile's key number 0. The whole group must call it. */
INLINE uint take_room(const key_list *list, global sort_progress *progress) {
    SYNC();
    if (ITEM == 0) {
        list->words[1] = atomic_add(&progress->length, list->words[0]);
        list->words[0] = 0;
    }
    SYNC();
    return list->words[1];
}

INLINE void finish_list(const key_list *list, global sort_progress *progress) {
    UNROLLED
    for (int word = 0; word < 2; word++) {
        atomic_or(list->words + 2 + word, (uint)(list->ones >> 32 * word));
        atomic_or(list->words + 4 + word, (uint)(list->zeros >> 32 * word));
    }
    SYNC();
    FOR_GROUP (word, 2) {
        atomic_or(progress->ones + word, list->words[2 + word]);
        atomic_or(progress->zeros + word, list->words[4 + word]);
    }
}
