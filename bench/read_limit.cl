/* Reads a buffer and does nothing else. The store, which all but never happens, keeps the loads. */

/* For GPUs: neighbouring work-items read neighbouring words. */
kernel void read_interleaved(global const uint4 *data, ulong bytes, global uint *sink) {
    uint4 sum = 0;
    for (ulong i = get_global_id(0); i < bytes / 16; i += get_global_size(0))
        sum += data[i];
    if (sum.x + sum.y + sum.z + sum.w == 0x12345678)
        *sink = 1;
}

/* For CPUs: each work-item reads one run, as two streams. Host memory may be unaligned. */
kernel void read_runs(global const uint *data, ulong bytes, global uint *sink) {
    ulong pairs = bytes / 64;
    ulong first = pairs * get_global_id(0) / get_global_size(0);
    ulong end = pairs * (get_global_id(0) + 1) / get_global_size(0);
    uint8 sum = 0;
    for (ulong i = first; i < end; i++)
        sum += vload8(i, data) + vload8(pairs + i, data);
    uint4 folded = sum.lo + sum.hi;
    if (folded.x + folded.y + folded.z + folded.w == 0x12345678)
        *sink = 1;
}
