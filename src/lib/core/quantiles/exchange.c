/* The bytes are a digest of the windows, and then for each window its finds and its slots. */
#include "core/quantiles/exchange.h"

#include "core/error.h"
#include "core/util.h"

static uint64_t digest_of(const key_tally *pass) {
    uint64_t digest = pass->type;
    for (const key_window *at = pass->windows; at < pass->windows + pass->window_count; at++) {
        const uint64_t parts[] = {at->lo, at->span, at->room, at->group, at->shift, at->keeps};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            digest = (digest ^ digest >> 32 ^ parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return digest;
}

static uint64_t slot_bytes(const key_window *window, window_finds found) {
    return sizeof(uint64_t) *
           (window->keeps || found.count == 0 ? MIN(found.count, window->room) : window->room);
}

static void put(char *bytes, uint64_t *size, const void *from, uint64_t count) {
    if (bytes)
        memcpy(bytes + *size, from, count);
    *size += count;
}

uint64_t tally_write(const key_tally *pass, char *bytes) {
    uint64_t size = 0;
    uint64_t digest = digest_of(pass);
    put(bytes, &size, &digest, sizeof digest);
    for (uint32_t w = 0; w < pass->window_count; w++) {
        const key_window *window = &pass->windows[w];
        put(bytes, &size, &pass->finds[w], sizeof *pass->finds);
        put(bytes, &size, (window->keeps ? pass->kept : pass->counters) + window->first,
            slot_bytes(window, pass->finds[w]));
    }
    return size;
}

/* False unless the bytes have the form of these windows. */
static bool read_windows(key_tally *pass, const char *bytes, uint64_t size, bool adds) {
    for (uint32_t w = 0; w < pass->window_count; w++) {
        window_finds found;
        if (size < sizeof found)
            return false;
        memcpy(&found, bytes, sizeof found);
        uint64_t length = sizeof found + slot_bytes(&pass->windows[w], found);
        if (size < length || found.count > INT64_MAX || found.greatest > pass->windows[w].span)
            return false;
        if (adds)
            tally_add_window(pass, w, found, bytes + sizeof found);
        bytes += length;
        size -= length;
    }
    return size == 0;
}

clhist_status tally_read(key_tally *pass, const char *bytes, uint64_t size, bool replaces) {
    uint64_t digest = digest_of(pass);
    REQUIRE(size >= sizeof digest && memcmp(bytes, &digest, sizeof digest) == 0 &&
                read_windows(pass, bytes + sizeof digest, size - sizeof digest, false),
            "the bytes are not from the same pass of a search with the same options");
    if (replaces)
        tally_clear(pass);
    read_windows(pass, bytes + sizeof digest, size - sizeof digest, true);
    return CLHIST_OK;
}
