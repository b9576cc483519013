#include "backend/device/cache/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util.h"

/* A file is a digest of the key and the bytes, and then the bytes. Its name is the key in hex and
 * this ending, which a file that is still being written follows with more. */
static const char ENDING[] = ".clhist";
enum {
    KEY_DIGITS = 32
};

/* ---- Keys ---- */

/* It guards against accidents only: whoever can write the folder can run code as its user anyway.
 * Each step can be undone, so one changed word always changes the digest. */
void key_add_number(cache_key *key, uint64_t number) {
    uint64_t first = (key->words[0] ^ number) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    uint64_t second = (key->words[1] + (first ^ first >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    *key = (cache_key){{second ^ second >> 29, first}};
}

void key_add_bytes(cache_key *key, const void *bytes, size_t size) {
    for (size_t first = 0; first < size; first += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + first, MIN(sizeof word, size - first));
        key_add_number(key, word);
    }
    key_add_number(key, size);
}

void key_add_text(cache_key *key, const char *text) {
    key_add_bytes(key, text, text ? strlen(text) : 0);
}

/* ---- Paths ---- */

static bool find_folder(char folder[PATH_MAX]) {
    static const char *const places[][2] = {
        {"CLHIST_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/clhist"}, {"HOME", "/.cache/clhist"}};
    for (size_t p = 0; p < COUNT_OF(places); p++) {
        const char *base = secure_getenv(places[p][0]);
        if (base && *base)
            return snprintf(folder, PATH_MAX, "%s%s", base, places[p][1]) < PATH_MAX;
    }
    return false;
}

static bool path_in(const char *folder, cache_key key, const char *suffix, char path[PATH_MAX]) {
    return snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64 "%s%s", folder, key.words[0],
                    key.words[1], ENDING, suffix) < PATH_MAX;
}

static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

/* ---- Reading ---- */

static void *read_entry(int file, cache_key key, size_t *size) {
    struct stat facts;
    cache_key stated;
    if (fstat(file, &facts) != 0 || facts.st_uid != geteuid() ||
        (uint64_t)facts.st_size - sizeof stated > CACHE_BYTES ||
        read(file, &stated, sizeof stated) != sizeof stated)
        return NULL;
    *size = (size_t)facts.st_size - sizeof stated;
    void *bytes = malloc(*size + 1);
    if (bytes && read(file, bytes, *size) == (ssize_t)*size) {
        key_add_bytes(&key, bytes, *size);
        if (memcmp(&key, &stated, sizeof key) == 0) {
            futimens(file, NULL);
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}

void *cache_read(cache_key key, size_t *size) {
    char folder[PATH_MAX];
    char path[PATH_MAX];
    if (!find_folder(folder) || !path_in(folder, key, "", path))
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    void *bytes = read_entry(file, key, size);
    close(file);
    return bytes;
}

bool cache_has(cache_key key) {
    size_t size;
    void *bytes = cache_read(key, &size);
    bool is_found = bytes;
    free(bytes);
    return is_found;
}

/* ---- Writing ---- */

/* Goes on to the next of this library's files. The folder may hold others too. */
static const char *next_entry(DIR *folder, struct stat *facts) {
    for (const struct dirent *each; (each = readdir(folder));)
        if (strspn(each->d_name, "0123456789abcdef") == KEY_DIGITS &&
            strncmp(each->d_name + KEY_DIGITS, ENDING, strlen(ENDING)) == 0 &&
            fstatat(dirfd(folder), each->d_name, facts, AT_SYMLINK_NOFOLLOW) == 0)
            return each->d_name;
    return NULL;
}

/* False if the folder is within its bound, or nothing could be removed. */
static bool remove_oldest(DIR *folder) {
    char oldest[NAME_MAX + 1] = "";
    double oldest_time = 0;
    uint64_t total = 0;
    struct stat facts;
    rewinddir(folder);
    for (const char *name; (name = next_entry(folder, &facts));) {
        double used = (double)facts.st_mtim.tv_sec + 1e-9 * (double)facts.st_mtim.tv_nsec;
        total += MAX((uint64_t)facts.st_size, CACHE_ENTRY_BYTES);
        if (!oldest[0] || used < oldest_time) {
            oldest_time = used;
            snprintf(oldest, sizeof oldest, "%s", name);
        }
    }
    return total > CACHE_BYTES && unlinkat(dirfd(folder), oldest, 0) == 0;
}

static void keep_within_bound(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    while (remove_oldest(folder))
        continue;
    closedir(folder);
}

/* Writing past `ulimit -f` would raise a signal. */
static bool may_write(size_t size) {
    struct rlimit limit;
    return size <= CACHE_BYTES / 4 && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
           size <= limit.rlim_cur;
}

void cache_write(cache_key key, const void *bytes, size_t size) {
    char folder[PATH_MAX];
    char path[PATH_MAX];
    char unfinished[PATH_MAX];
    if (!may_write(sizeof key + size) || !find_folder(folder) || !path_in(folder, key, "", path) ||
        !path_in(folder, key, ".XXXXXX", unfinished))
        return;
    if (access(folder, F_OK) != 0)
        make_folders(path);
    int file = mkostemp(unfinished, O_CLOEXEC);
    if (file < 0)
        return;
    key_add_bytes(&key, bytes, size);
    bool is_whole =
        write(file, &key, sizeof key) == sizeof key && write(file, bytes, size) == (ssize_t)size;
    if (close(file) != 0 || !is_whole || rename(unfinished, path) != 0)
        unlink(unfinished);
    keep_within_bound(folder);
}
