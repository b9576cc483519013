#include "io/bytes/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char *folder(void) {
    const char *name = getenv("TMPDIR");
    return name && *name ? name : "/tmp";
}

static bool fail_to(const char *action, failure *error) {
    return fail_errno(error, "cannot %s a temporary file in %s (TMPDIR names another folder)",
                      action, folder());
}

uint64_t temporary_free_bytes(void) {
    struct statvfs disk;
    return statvfs(folder(), &disk) == 0 ? (uint64_t)disk.f_bavail * disk.f_frsize : 0;
}

bool temporary_file_create(int *descriptor, failure *error) {
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size fails a write, as a full disk does */
#ifdef O_TMPFILE
    *descriptor = open(folder(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (*descriptor >= 0)
        return true;
#endif
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/clhist-XXXXXX", folder());
    *descriptor = mkostemp(path, O_CLOEXEC);
    if (*descriptor < 0)
        return fail_to("create", error);
    unlink(path);
    return true;
}

bool temporary_file_write(int descriptor, const void *bytes, size_t size, failure *error) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return fail_to("write", error);
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

bool temporary_file_read(int descriptor, uint64_t offset, void *bytes, size_t size,
                         failure *error) {
    for (size_t done = 0; done < size;) {
        errno = EIO; /* for an early end */
        ssize_t count =
            pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count <= 0 && errno != EINTR)
            return fail_to("read", error);
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}
