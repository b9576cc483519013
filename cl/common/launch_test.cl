/* Each work-item writes down where it is and what it was given. See program/launch_test.c. */

typedef struct {
    uint narrow[3];
} packet;

KERNEL(GROUP) test_launch(uint first, global ulong *seen, packet second, ulong third) {
    local ulong places[GROUP];
    places[get_local_id(0)] = get_global_id(0);
    SYNC();
    global ulong *own = seen + 4 * (get_group_id(0) * GROUP + get_local_id(0));
    own[0] = places[GROUP - 1 - get_local_id(0)];
    own[1] = get_global_size(0);
    own[2] = get_num_groups(0);
    own[3] = first + second.narrow[0] + second.narrow[2] + third;
}
