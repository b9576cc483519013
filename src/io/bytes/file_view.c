#include "io/bytes/file_view.h"

#include "io/bytes/stream.h"
#include "system/threads.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALLEST_MAPPING = 1 << 20, /* below this, copying is faster */
    LARGE_MAPPING = 16 << 20,   /* which is worth a thread to unmap */
    MAX_MAPPINGS = 128
};

struct mapping {
    _Atomic(char *) start; /* NULL while the slot is free */
    size_t size;
    atomic_bool faulted;
};

/* Global, because a signal handler has to find them. */
static struct mapping mappings[MAX_MAPPINGS];

/* Touching a page that the file no longer has raises SIGBUS, in whichever thread is binning. Zeros
 * in its place let that work end, so that the failure can be reported like any other. */
static void on_bus_error(int number, siginfo_t *details, void *context) {
    (void)context;
    for (struct mapping *known = mappings; known < mappings + MAX_MAPPINGS; known++) {
        char *start = known->start;
        if (!start || (uintptr_t)details->si_addr - (uintptr_t)start >= known->size)
            continue;
        known->faulted = true;
        if (mmap(start, known->size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
            start)
            return;
    }
    signal(number, SIG_DFL);
    raise(number);
}

static bool map(file_view *view, int descriptor, uint64_t offset, size_t size) {
    struct mapping *slot = mappings;
    while (slot->start)
        if (++slot == mappings + MAX_MAPPINGS)
            return false;
    size_t lead = offset % (size_t)sysconf(_SC_PAGESIZE);
    char *start =
        mmap(NULL, lead + size, PROT_READ, MAP_SHARED, descriptor, (off_t)(offset - lead));
    if (start == MAP_FAILED)
        return false;
    slot->size = lead + size;
    slot->faulted = false;
    slot->start = start;
    view->mapped = slot;
    view->bytes = start + lead;
    /* Every time, since an OpenCL compiler may have put its own handler in front. */
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
    return true;
}

static void unmap(void *mapped) {
    struct mapping *slot = mapped;
    if (!slot)
        return;
    size_t size = slot->size; /* before the slot is free for another */
    munmap(atomic_exchange(&slot->start, NULL), size);
}

/* The threads that bin share the page faults, but all of them would wait for the unmapping. Asking
 * for the pages ahead only moves their cost to one thread. */
static void retire(file_view *view, struct mapping *old) {
    view->unmapping = old && old->size >= LARGE_MAPPING ? task_start(unmap, old) : NULL;
    if (!view->unmapping)
        unmap(old);
}

static bool copy(file_view *view, int descriptor, uint64_t offset, size_t size, const char *name,
                 failure *error) {
    if (!buffer_reserve(&view->copy, size, 1, error))
        return false;
    view->bytes = view->copy.data;
    return file_read_at(descriptor, offset, view->copy.data, size, name, error);
}

bool file_view_load(file_view *view, int descriptor, uint64_t offset, size_t size, const char *name,
                    failure *error) {
    if (!file_view_check(view, name, error))
        return false;
    task_wait(view->unmapping);
    struct mapping *old = view->mapped;
    view->mapped = NULL;
    bool is_mapped = size >= SMALLEST_MAPPING && map(view, descriptor, offset, size);
    retire(view, old); /* only now, since mapping would wait for it */
    return is_mapped || copy(view, descriptor, offset, size, name, error);
}

bool file_view_check(const file_view *view, const char *name, failure *error) {
    if (view->mapped && view->mapped->faulted)
        return fail_input(error, "cannot read %s: it has shrunk, or its storage has failed", name);
    return true;
}

void file_view_free(file_view *view) {
    task_wait(view->unmapping);
    unmap(view->mapped);
    free(view->copy.data);
}
