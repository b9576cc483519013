/* Checks that each group really has LOCAL_WORDS of local memory to itself. */

KERNEL(GROUP) test_local_memory(global uint *words_right) {
    local uint words[LOCAL_WORDS];
    uint salt = get_group_id(0) * 0x9e3779b1u;
    FOR_GROUP (i, LOCAL_WORDS)
        words[i] = i ^ salt;
    SYNC();
    FOR_GROUP (i, LOCAL_WORDS)
        atomic_inc(words + LOCAL_WORDS - 1 - i);
    SYNC();
    uint right = 0;
    FOR_GROUP (i, LOCAL_WORDS)
        right += words[i] == (i ^ salt) + 1;
    atomic_add(words_right, right);
}
