#include "backend/device/process.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "core/error.h"
#include "core/util.h"
#include "system/resources.h"

/* Measured with PoCL, which maps LLVM, and a stack, a heap and a buffer for each of the machine's
 * cores. */
static const uint64_t LIBRARY_BYTES = MIB(256);
static const uint64_t BYTES_PER_CORE = MIB(88);
static const uint64_t BUILD_BYTES = MIB(192);
static const uint64_t BUILD_DISK_BYTES = MIB(8);

static atomic_bool have_started, were_forked;

static void note_fork(void) {
    were_forked = true;
}

void drivers_note_start(void) {
    if (!atomic_exchange(&have_started, true))
        pthread_atfork(NULL, NULL, note_fork);
}

bool drivers_have_started(void) {
    return have_started;
}

bool drivers_were_forked(void) {
    return were_forked;
}

clhist_status drivers_check_fork(void) {
    if (!were_forked)
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_DEVICE,
                "this process was forked after OpenCL or CUDA was started, and neither survives "
                "that; spawn workers instead, or use the serial device");
}

static clhist_status check_address_space(uint64_t needed, const char *purpose) {
    uint64_t left = address_space_free_bytes();
    if (left >= needed)
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_DEVICE,
                "a driver needs about %.0f MB of address space to %s, and `ulimit` leaves %.0f MB; "
                "raise that limit, or use the auto device",
                (double)needed * 1e-6, purpose, (double)left * 1e-6);
}

clhist_status drivers_check_room_to_start(void) {
    if (have_started)
        return CLHIST_OK;
    uint64_t cores = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    return check_address_space(LIBRARY_BYTES + cores * BYTES_PER_CORE + BUILD_BYTES, "start");
}

/* As PoCL's manual gives it. */
static void find_pocl_cache(char folder[PATH_MAX]) {
    static const char *const places[][2] = {
        {"POCL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/pocl"}, {"HOME", "/.cache/pocl"}};
    folder[0] = '\0';
    for (size_t p = 0; p < COUNT_OF(places) && !folder[0]; p++) {
        const char *base = getenv(places[p][0]);
        if (base && *base)
            append_text(folder, PATH_MAX, "%s%s", base, places[p][1]);
    }
    if (!folder[0])
        append_text(folder, PATH_MAX, "/tmp/pocl");
}

clhist_status drivers_check_room_to_build(const device_traits *traits) {
    TRY(check_address_space(BUILD_BYTES, "build a program"));
    if (!traits->tuned.builds_on_disk)
        return CLHIST_OK;
    char folder[PATH_MAX];
    struct statvfs disk;
    find_pocl_cache(folder);
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0)
        return CLHIST_OK;
    uint64_t blocks = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
    if (blocks * disk.f_frsize >= BUILD_DISK_BYTES && (disk.f_files == 0 || disk.f_favail >= 64))
        return CLHIST_OK;
    return FAIL(CLHIST_ERROR_DEVICE,
                "the disk of %s is full, and the driver builds its programs there; free some "
                "space, or set POCL_CACHE_DIR",
                folder);
}
