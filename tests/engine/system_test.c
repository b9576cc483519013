/* Control groups, in made-up trees of files, and the pool of threads. */
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/fixture.h"
#include "support/suite.h"
#include "system/resources.h"
#include "system/threads.h"

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *where) {
    (void)about, (void)kind, (void)where;
    return remove(path);
}

/* `files` holds a path and its text for each. */
static cgroup_limits limits_in(const char *const *files, size_t count) {
    char root[PATH_MAX] = "";
    append_text(root, sizeof root, "%s/clhist-XXXXXX",
                getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    CU_ASSERT_PTR_NOT_NULL_FATAL(mkdtemp(root));
    for (size_t f = 0; f < count; f += 2) {
        char path[PATH_MAX] = "";
        append_text(path, sizeof path, "%s/%s", root, files[f]);
        for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
            *slash = '\0';
            mkdir(path, 0700);
            *slash = '/';
        }
        FILE *file = fopen(path, "w");
        CU_ASSERT(file && fputs(files[f + 1], file) >= 0 && fclose(file) == 0);
    }
    cgroup_limits limits = read_cgroup_limits(root, CGROUP_CORES | CGROUP_MEMORY);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return limits;
}
typedef const char *text;
#define LIMITS_IN(...) limits_in(LIST(text, __VA_ARGS__))

static bool are_limits(cgroup_limits found, double cores, double bytes, double free_bytes) {
    return found.cores == cores && found.memory_bytes == bytes &&
           found.memory_free_bytes == free_bytes;
}

static void a_job_of_a_batch_system_in_version_2(void) {
    CU_ASSERT(are_limits(
        LIMITS_IN("proc/self/cgroup", "0::/slurm/job/step\n",
                  "sys/fs/cgroup/slurm/job/step/cpu.max", "max 100000\n",
                  "sys/fs/cgroup/slurm/job/step/memory.max", "max\n",
                  "sys/fs/cgroup/slurm/job/memory.max", "4000\n",
                  "sys/fs/cgroup/slurm/job/memory.stat", "anon_thp 7\nanon 1000\nfile 2500\n",
                  "sys/fs/cgroup/slurm/memory.max", "9000\n", "sys/fs/cgroup/slurm/cpu.max",
                  "250000 100000\n", "sys/fs/cgroup/other/cpu.max", "100000 100000\n"),
        2.5, 4000, 3000));
}

static void a_container_in_version_1(void) {
    CU_ASSERT(are_limits(
        LIMITS_IN(
            "proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/a\n3:memory:/docker/a\n0::/\n",
            "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us",
            "100000\n", "sys/fs/cgroup/memory/memory.limit_in_bytes", "8000\n",
            "sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 500\n"),
        0.5, 8000, 7500));
}

static void no_limit_is_infinite(void) {
    CU_ASSERT(are_limits(
        LIMITS_IN("proc/self/cgroup", "4:cpu:/\n3:memory:/\n", "sys/fs/cgroup/cpu/cpu.cfs_quota_us",
                  "-1\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n",
                  "sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"),
        INFINITY, INFINITY, INFINITY));
    CU_ASSERT(are_limits(LIMITS_IN("proc/self/other", ""), INFINITY, INFINITY, INFINITY));
}

static void add_index(void *sum, uint64_t index) {
    *(_Atomic uint64_t *)sum += index + 1;
}

static void run_inner_loop(void *sum, uint64_t index) {
    run_in_parallel(3, add_index, sum, index);
}

static void loops_may_nest(void) {
    for (uint32_t threads = 0; threads < 9; threads++) {
        _Atomic uint64_t sum = 0;
        run_in_parallel(threads, run_inner_loop, &sum, 31);
        CU_ASSERT_EQUAL(sum, 30 * 31 * 32 / 6);
    }
}

static void note_thread(void *found) {
    *(pid_t *)found = gettid();
}

static bool a_task_runs_on_another_thread(void) {
    pid_t found = 0;
    task_wait(task_start(note_thread, &found));
    return found != 0 && found != gettid();
}

static void threads_work_again_after_a_fork(void) {
    CU_ASSERT(a_task_runs_on_another_thread());
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit(!a_task_runs_on_another_thread());
    }
    int status = -1;
    CU_ASSERT(waitpid(child, &status, 0) == child && status == 0);
    CU_ASSERT(a_task_runs_on_another_thread());
}

/* The fork comes before the loops, which leave threads that are still starting. Such a thread may
 * hold a lock of AddressSanitizer's, which unlike libc's is not released in the child. */
SUITE("system", TEST(a_job_of_a_batch_system_in_version_2), TEST(a_container_in_version_1),
      TEST(no_limit_is_infinite), TEST(threads_work_again_after_a_fork), TEST(loops_may_nest))
