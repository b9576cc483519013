#include "io/write/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* SIGXFSZ is ignored, so that a file-size limit fails a write as a full disk does. */
static const int guarded[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGTERM,
                              SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
enum {
    GUARDED_COUNT = sizeof guarded / sizeof *guarded,
    MAX_LINKS = 40
};

/* The owner changes these only while it blocks the guarded signals. */
static struct sigaction earlier_actions[GUARDED_COUNT];
static output_file *pending;
static pthread_t owner;

static bool handles_signals;

void output_files_handle_signals(void) {
    handles_signals = true;
}

static void restore_actions(void) {
    for (size_t i = 0; i < GUARDED_COUNT; i++)
        sigaction(guarded[i], &earlier_actions[i], NULL);
}

static void remove_pending(int signal) {
    /* Drivers start threads of their own, which could find the list in mid-change. */
    if (!pthread_equal(pthread_self(), owner)) {
        pthread_kill(owner, signal);
        return;
    }
    for (const output_file *file = pending; file; file = file->next)
        unlink(file->temporary);
    restore_actions();
    raise(signal);
}

static void install_actions(void) {
    owner = pthread_self();
    for (size_t i = 0; i < GUARDED_COUNT; i++) {
        struct sigaction action = {.sa_flags = SA_RESTART};
        action.sa_handler = guarded[i] == SIGXFSZ ? SIG_IGN : remove_pending;
        sigfillset(&action.sa_mask);
        sigaction(guarded[i], NULL, &earlier_actions[i]);
        if (earlier_actions[i].sa_handler != SIG_IGN)
            sigaction(guarded[i], &action, NULL);
    }
}

static sigset_t block_signals(void) {
    sigset_t blocked, earlier;
    sigemptyset(&blocked);
    for (size_t i = 0; i < GUARDED_COUNT; i++)
        sigaddset(&blocked, guarded[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &earlier);
    return earlier;
}

/* Call these two with the signals blocked. */
static void add_pending(output_file *file) {
    if (!pending)
        install_actions();
    file->next = pending;
    pending = file;
}

static void forget_temporary(output_file *file) {
    if (handles_signals) {
        output_file **link = &pending;
        while (*link != file)
            link = &(*link)->next;
        *link = file->next;
        if (!pending)
            restore_actions();
    }
    free(file->temporary);
    file->temporary = NULL;
}

/* `name` in the folder that holds `path`, or NULL. */
static char *beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - path) : 0;
    char *joined = NULL;
    return asprintf(&joined, "%.*s%s", folder_length, path, name) < 0 ? NULL : joined;
}

/* Unlike realpath(), this works when the last link's target is yet to be made. */
static char *follow_links(const char *path) {
    char *current = strdup(path);
    for (int links = 0; current && links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(current, target, sizeof target - 1);
        if (length < 0)
            break;
        target[length] = '\0';
        char *next = beside(current, target);
        free(current);
        current = next;
    }
    return current;
}

char *output_place_of(const char *path) {
    char *target = follow_links(path), *place = NULL;
    char *here = target ? beside(target, ".") : NULL, *folder = here ? realpath(here, NULL) : NULL;
    const char *slash = folder ? strrchr(target, '/') : NULL;
    if (folder && asprintf(&place, "%s/%s", folder, slash ? slash + 1 : target) < 0)
        place = NULL;
    free(folder);
    free(here);
    free(target);
    return place;
}

/* Returns a descriptor, or -1 with errno set. Not mkstemp(), whose mode ignores the umask. */
static int create_temporary(output_file *file) {
    for (unsigned attempt = 0;; attempt++) {
        char name[64];
        snprintf(name, sizeof name, ".clhist-%ld-%u.tmp", (long)getpid(), attempt);
        file->temporary = beside(file->target, name);
        if (!file->temporary)
            return -1;
        sigset_t mask = block_signals();
        if (handles_signals)
            add_pending(file);
        int descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        int cause = errno;
        if (descriptor < 0)
            forget_temporary(file);
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
        errno = cause;
        if (descriptor >= 0 || cause != EEXIST)
            return descriptor;
    }
}

static int open_descriptor(output_file *file) {
    struct stat status;
    bool exists = stat(file->path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return open(file->path, O_WRONLY | O_CLOEXEC);
    /* Renaming would get round a file's write protection. */
    if (exists ? access(file->path, W_OK) != 0 : errno != ENOENT)
        return -1;
    file->target = follow_links(file->path);
    int descriptor = file->target ? create_temporary(file) : -1;
    if (descriptor >= 0 && exists)
        fchmod(descriptor, status.st_mode & 0777);
    return descriptor;
}

bool output_file_open(output_file *file, const char *path, failure *error) {
    *file = (output_file){.path = path};
    int descriptor = open_descriptor(file);
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (file->stream)
        return true;
    failure_set_errno(error, "cannot write %s", path);
    if (descriptor >= 0)
        close(descriptor);
    return false;
}

bool output_file_check(const char *path, failure *error) {
    /* A pipe's reader would take the closing for the end. */
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return true;
    output_file file;
    bool ok = output_file_open(&file, path, error);
    output_file_release(&file);
    return ok;
}

bool output_flush(FILE *stream, const char *name, failure *error) {
    if (fflush(stream) == 0 && !ferror(stream))
        return true;
    if (errno == 0)
        errno = EIO;
    return fail_errno(error, "cannot write %s", name);
}

bool output_file_finish(output_file *file, failure *error) {
    bool ok = output_flush(file->stream, file->path, error);
    /* Without this, a crash soon after the renaming could leave an empty file. */
    if (ok && file->temporary && fsync(fileno(file->stream)) != 0 && errno != EINVAL)
        ok = fail_errno(error, "cannot write %s", file->path);
    if (fclose(file->stream) != 0 && ok)
        ok = fail_errno(error, "cannot write %s", file->path);
    file->stream = NULL;
    return ok;
}

bool output_file_commit(output_file *files, size_t count, failure *error) {
    sigset_t mask = block_signals();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (!files[i].temporary)
            continue;
        if (rename(files[i].temporary, files[i].target) == 0)
            forget_temporary(&files[i]);
        else
            ok = fail_errno(error, "cannot write %s", files[i].path);
    }
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return ok;
}

void output_file_release(output_file *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary) {
        sigset_t mask = block_signals();
        unlink(file->temporary);
        forget_temporary(file);
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
    }
    free(file->target);
    *file = (output_file){0};
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
