/* Running sums over a group. A team is 32 of its work-items, which on NVIDIA's GPUs run in step
 * and can pass values without local memory. */

#define TEAM LOWER(GROUP, 32)
#define TEAMS (GROUP / TEAM)
#define MY_TEAM (ITEM / TEAM)
#define MEMBER (ITEM % TEAM)
#define TEAMS_ARE_WARPS (PTX && TEAM == 32)

#if TEAMS_ARE_WARPS
#define SYNC_TEAM() __asm__ volatile("bar.warp.sync 0xffffffff;" : : : "memory")
#else
#define SYNC_TEAM() SYNC()
#endif

/* A warp whose members have parted in a rare loop may otherwise stay apart to the kernel's end, at
 * several times the cost. The whole team must come here. */
#if TEAMS_ARE_WARPS
#define REJOIN_TEAM() SYNC_TEAM()
#else
#define REJOIN_TEAM()
#endif

/* The words of local memory that sum_before() needs. */
#define SCAN_WORDS (GROUP + TEAMS)

INLINE uint sum_before_in_team(uint value, local uint *room) {
    uint sum = value;
#if TEAMS_ARE_WARPS
    UNROLLED
    for (uint distance = 1; distance < TEAM; distance *= 2) {
        uint other;
        __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, 0, 0xffffffff;"
                         : "=r"(other)
                         : "r"(sum), "r"(distance));
        sum += MEMBER >= distance ? other : 0;
    }
#else
    room[ITEM] = value;
    SYNC();
    for (uint other = ITEM - MEMBER; other < ITEM; other++)
        sum += room[other];
#endif
    return sum - value;
}

/* The sum over the earlier work-items, and in .y over all. The whole group must call it. */
INLINE uint2 sum_before(uint value, local uint *room) {
    uint2 sums = (uint2)(sum_before_in_team(value, room), 0);
    if (MEMBER == TEAM - 1)
        room[GROUP + MY_TEAM] = sums.x + value;
    SYNC();
    UNROLLED
    for (uint team = 0; team < TEAMS; team++)
        sums += (uint2)(team < MY_TEAM ? room[GROUP + team] : 0, room[GROUP + team]);
    SYNC();
    return sums;
}
