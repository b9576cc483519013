/* Bytes kept between processes, in $CLHIST_CACHE_DIR or else in clhist/ in the user's cache folder.
 *
 * Nothing here fails: what is missing, damaged or another user's is not found, and what cannot be
 * written is dropped. Any number of processes may share the folder. */
#ifndef CLHIST_DEVICE_CACHE_FILES_H
#define CLHIST_DEVICE_CACHE_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Past this, the entries that were used longest ago go. Each counts as at least the second. */
#define CACHE_BYTES (UINT64_C(256) << 20)
#define CACHE_ENTRY_BYTES (UINT64_C(64) << 10)

/* A digest of all that an entry depends on. Zeroed, it is of nothing. */
typedef struct cache_key {
    uint64_t words[2];
} cache_key;

void key_add_bytes(cache_key *key, const void *bytes, size_t size);
void key_add_text(cache_key *key, const char *text);
void key_add_number(cache_key *key, uint64_t number);

/* For the caller to free, or NULL. */
void *cache_read(cache_key key, size_t *size);
bool cache_has(cache_key key);
void cache_write(cache_key key, const void *bytes, size_t size);

#endif
