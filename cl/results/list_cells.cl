/* Turns a hash table (see strategies/hash.cl) into a list of its cells, by ascending key. The keys
 * are sorted with the numbers of their slots, and the cells then follow. */

KERNEL(GROUP)
list_slots(global const state_header *header, uint cell_words, uint slot_count, LIST_PARAMETERS) {
    DECLARE_KEY_LIST(list);
    global const ulong *words = (global const ulong *)(header + 1);
    for (uint tile = get_group_id(0) * SORT_TILE; tile <= slot_count;
         tile += get_num_groups(0) * SORT_TILE) {
        ulong held[KEYS_PER_ITEM];
        uint numbers[KEYS_PER_ITEM];
        FOR_MY_KEYS(k) {
            uint slot = tile + k * GROUP + ITEM;
            held[k] = slot <= slot_count ? words[(size_t)slot * (cell_words / 2)] : 0;
        }
        FOR_MY_KEYS(k)
        if (held[k])
            numbers[k] = number_key(&list, tile + k * GROUP + ITEM < slot_count ? held[k] : 0);
        uint first = take_room(&list, progress);
        FOR_MY_KEYS(k) {
            uint slot = tile + k * GROUP + ITEM;
            if (held[k]) {
                keys[first + numbers[k]] = slot < slot_count ? held[k] : 0;
                origins[first + numbers[k]] = slot;
            }
        }
    }
    finish_list(&list, progress);
}

KERNEL(GROUP)
gather_cells(SORT_PARAMETERS, global const state_header *table, uint cell_words,
             global state_header *list) {
    if (get_global_id(0) == 0)
        *list = *table;
    uint2 mine = my_span(progress, span);
    for (uint i = mine.x + ITEM; i < mine.y; i += GROUP) {
        global const ulong *from =
            (global const ulong *)(table + 1) + (size_t)origins[i] * (cell_words / 2);
        global ulong *to = (global ulong *)(list + 1) + (size_t)i * (cell_words / 2);
        to[0] = keys[i];
        for (uint word = 1; word < cell_words / 2; word++)
            to[word] = from[word];
    }
}
