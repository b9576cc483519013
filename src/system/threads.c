#include "system/threads.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "system/clock.h"

enum {
    MOST_THREADS = 1024,
    STACK_BYTES = 2 << 20,
    IDLE_SECONDS = 1
};

/* About what it costs to put a thread to sleep and wake it. */
static const double SPIN_SECONDS = 50e-6;

typedef enum stage {
    NO_THREAD,
    IDLE,
    CLAIMED,
    OFFERED,
    RUNNING,
    FINISHED
} stage;

/* A place in the pool. Whoever claims it owns the other members until it is idle again. */
struct task {
    _Alignas(64) atomic_int stage;
    atomic_int sleepers;
    void (*run)(void *argument);
    void *argument;
    pthread_t thread;
    cpu_set_t cores;
};

static task pool[MOST_THREADS];
static atomic_uint places_used;

static void set_stage(task *place, stage next) {
    place->stage = next;
    if (place->sleepers)
        syscall(SYS_futex, &place->stage, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

/* May return early. False if a long time has passed. */
static bool wait_for_change(task *place, int seen) {
    double start = seconds_now();
    while (seconds_now() - start < SPIN_SECONDS)
        if (place->stage != seen)
            return true;
    struct timespec patience = {.tv_sec = IDLE_SECONDS};
    place->sleepers++;
    long code = syscall(SYS_futex, &place->stage, FUTEX_WAIT_PRIVATE, seen, &patience, NULL, 0);
    place->sleepers--;
    return code == 0 || errno != ETIMEDOUT;
}

static bool advance(task *place, stage from, stage to) {
    int expected = from;
    return place->stage == expected && atomic_compare_exchange_strong(&place->stage, &expected, to);
}

static void *serve(void *argument) {
    task *place = argument;
    for (;;) {
        if (advance(place, OFFERED, RUNNING)) {
            place->run(place->argument);
            set_stage(place, FINISHED);
        }
        int seen = place->stage;
        if (seen != OFFERED && !wait_for_change(place, seen) && advance(place, IDLE, NO_THREAD))
            return NULL;
    }
}

static void forget_threads(void) {
    memset(pool, 0, places_used * sizeof *pool);
    places_used = 0;
}

static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, forget_threads);
}

static bool create_thread(task *place) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    /* A fault must still reach its handler, on the thread that caused it. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool is_created = pthread_create(&place->thread, &attributes, serve, place) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return is_created;
}

static task *claim_new_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
    for (uint32_t t = 0; t < MOST_THREADS; t++) {
        for (uint32_t used = t; places_used == t;)
            atomic_compare_exchange_strong(&places_used, &used, t + 1);
        if (!advance(&pool[t], NO_THREAD, CLAIMED))
            continue;
        if (create_thread(&pool[t]))
            return &pool[t];
        pool[t].stage = NO_THREAD;
        break;
    }
    return NULL;
}

task *task_start(void (*run)(void *argument), void *argument) {
    task *place = NULL;
    for (uint32_t t = 0; t < places_used && !place; t++)
        place = advance(&pool[t], IDLE, CLAIMED) ? &pool[t] : NULL;
    /* A new thread inherits the caller's cores, and an old one is moved to them. */
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    if (place && !CPU_EQUAL(&cores, &place->cores))
        pthread_setaffinity_np(place->thread, sizeof cores, &cores);
    if (!place)
        place = claim_new_thread();
    if (!place)
        return NULL;
    place->cores = cores;
    place->run = run;
    place->argument = argument;
    set_stage(place, OFFERED);
    return place;
}

void task_wait(task *started) {
    if (!started)
        return;
    for (int seen = started->stage; seen != FINISHED; seen = started->stage)
        wait_for_change(started, seen);
    started->stage = IDLE;
}

void task_withdraw(task *started) {
    if (started && !advance(started, OFFERED, IDLE))
        task_wait(started);
}

uint32_t idle_threads(void) {
    uint32_t count = 0;
    for (uint32_t t = 0; t < places_used; t++)
        count += pool[t].stage == IDLE;
    return count;
}

/* ---- Loops ---- */

typedef struct loop {
    void (*step)(void *state, uint64_t index);
    void *state;
    uint64_t count;
    _Atomic uint64_t next;
} loop;

typedef struct crew {
    loop *work;
    uint32_t threads;
} crew;

/* Each thread hands half of its crew to another, so that starting them takes logarithmic time. */
static void run_crew(void *argument) {
    crew own = *(const crew *)argument;
    loop *work = own.work;
    if (own.threads > 1 && work->next < work->count) {
        crew other = {work, own.threads / 2};
        own.threads -= other.threads;
        task *started = task_start(run_crew, &other);
        run_crew(&own);
        task_withdraw(started);
        return; /* NOLINT(clang-analyzer-core.StackAddressEscape): the task has let go of `other`.
                 */
    }
    for (uint64_t index = work->next++; index < work->count; index = work->next++)
        work->step(work->state, index);
}

void run_in_parallel(uint32_t threads, void (*step)(void *state, uint64_t index), void *state,
                     uint64_t count) {
    loop work = {step, state, count, 0};
    run_crew(&(crew){&work, count < threads ? (uint32_t)count : threads});
}
