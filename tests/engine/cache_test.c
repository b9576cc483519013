/* Programs and costs that are kept on disk. Each test has an empty folder of its own. */
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/device/cache/costs.h"
#include "engine/spy.h"
#include "engine/stand_in.h"
#include "schedule/context.h"
#include "support/suite.h"

static char folder[PATH_MAX];

static void begin(void) {
    /* Opening the test device makes a note, which belongs elsewhere. */
    test_context(AS_SHIPPED);
    make_temporary_folder(folder, sizeof folder);
    setenv("CLHIST_CACHE_DIR", folder, 1);
    stand_in_begin((stand_in_state){{{"A vendor's", .driver = "1.0"}}});
}

static void end(void) {
    stand_in_end();
    remove_temporary_folder(folder);
}

static glob_t files_in_folder(void) {
    char pattern[PATH_MAX] = "";
    glob_t found;
    append_text(pattern, sizeof pattern, "%s/*", folder);
    glob(pattern, 0, NULL, &found);
    return found;
}

/* ---- Programs ---- */

/* Not on the stack: how rows are aligned chooses the program that reads them. */
static const double values[] = {0, 1, 2};
static const clhist_column samples = {values, CLHIST_F64};

typedef struct run {
    uint64_t builds, waits, ends;
} run;

static void watch_build(void *state, const char *device_name, bool is_done) {
    run *seen = state;
    CU_ASSERT_STRING_EQUAL(device_name, test_device().name);
    CU_ASSERT_EQUAL(seen->waits, seen->ends + is_done);
    ++*(is_done ? &seen->ends : &seen->waits);
}

/* What a new process would do. */
static run count_in_new_context(const char *tune) {
    run seen = {0};
    char all[256] = "group=4,unroll=1,";
    append_text(all, sizeof all, "%s", tune);
    stand_in.source_builds = 0;
    clhist_context *context = stand_in_context(AS_IT_IS, all);
    device_of(context)->programs.hook = (build_hook){watch_build, &seen};
    uint64_t counts[2] = {0};
    CU_ASSERT(
        has_status(clhist_count(context, 1, &REGULAR(2, 0, 2), &samples, 3, counts), CLHIST_OK));
    CU_ASSERT(counts[0] == 1 && counts[1] == 2 && seen.waits == seen.ends);
    clhist_context_destroy(context);
    seen.builds = stand_in.source_builds;
    return seen;
}

static bool builds(uint64_t times) {
    run seen = count_in_new_context("driver_caches=0");
    return seen.builds == times && seen.waits == times;
}

static void a_program_is_built_once_for_a_driver_and_its_options(void) {
    begin();
    CU_ASSERT(builds(1) && builds(0));
    stand_in.gpus[0].driver = "1.1";
    CU_ASSERT(builds(1) && builds(0));
    CU_ASSERT_EQUAL(count_in_new_context("driver_caches=0,width=2").builds, 1);
    end();
}

static void only_the_first_build_of_a_driver_with_a_cache_is_announced(void) {
    begin();
    CU_ASSERT_EQUAL(count_in_new_context("driver_caches=1").waits, 1);
    run second = count_in_new_context("driver_caches=1");
    CU_ASSERT(second.builds == 1 && second.waits == 0);
    end();
}

static void damage_files(bool cuts) {
    glob_t found = files_in_folder();
    CU_ASSERT(found.gl_pathc > 0);
    for (size_t f = 0; f < found.gl_pathc; f++) {
        int file = open(found.gl_pathv[f], O_RDWR);
        off_t middle = lseek(file, 0, SEEK_END) / 2;
        char byte = 0;
        CU_ASSERT(pread(file, &byte, 1, middle) == 1);
        byte ^= 1;
        CU_ASSERT(cuts ? ftruncate(file, middle) == 0 : pwrite(file, &byte, 1, middle) == 1);
        close(file);
    }
    globfree(&found);
}

static void a_damaged_refused_or_unwritable_cache_only_costs_a_build(void) {
    begin();
    CU_ASSERT(builds(1));
    for (int cuts = 0; cuts <= 1; cuts++) {
        damage_files(cuts);
        CU_ASSERT(builds(1) && builds(0));
    }
    stand_in.refuses_binaries = true;
    CU_ASSERT(builds(1));
    stand_in.refuses_binaries = false;
    setenv("CLHIST_CACHE_DIR", "/dev/null/cache", 1);
    CU_ASSERT(builds(1));
    CU_ASSERT(builds(1));
    end();
}

/* In writing the entries, and in reading them. */
static void fail_each_allocation(bool is_cached) {
    uint64_t turn = 1;
    for (spy.failed = ""; spy.failed; turn++) {
        if (!is_cached)
            damage_files(true);
        int64_t blocks = spy.live_blocks;
        clhist_context *context =
            stand_in_context(AS_IT_IS, "group=4,unroll=1,driver_caches=0,self_test=0");
        uint64_t counts[2] = {0};
        spy.failed = NULL;
        spy.failing_call[FAULT_IN_ALLOCATION] = spy.calls[FAULT_IN_ALLOCATION] + turn;
        clhist_status status = clhist_count(context, 1, &REGULAR(2, 0, 2), &samples, 3, counts);
        spy.failing_call[FAULT_IN_ALLOCATION] = 0;
        CU_ASSERT(status == CLHIST_OK ? counts[0] == 1 && counts[1] == 2
                                      : has_status(status, CLHIST_ERROR_MEMORY));
        clhist_context_destroy(context);
        CU_ASSERT_EQUAL(spy.live_blocks, blocks);
        count_in_new_context("driver_caches=0");
        CU_ASSERT(builds(0));
    }
    CU_ASSERT(turn > 5);
}

static void short_memory_leaves_the_cache_sound(void) {
    begin();
    CU_ASSERT(builds(1));
    fail_each_allocation(true);
    fail_each_allocation(false);
    end();
}

/* ---- The folder ---- */

static cache_key key_of(uint64_t number) {
    cache_key key = {{0}};
    key_add_number(&key, number);
    return key;
}

/* Files with holes count in full, and take no space. */
static void make_old_file(const char *name, uint64_t bytes, time_t when) {
    char path[PATH_MAX] = "";
    append_text(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    CU_ASSERT(ftruncate(file, (off_t)bytes) == 0);
    CU_ASSERT(futimens(file, (struct timespec[]){{when}, {when}}) == 0);
    close(file);
}

static void the_oldest_entries_go_and_other_files_stay(void) {
    begin();
    make_old_file("notes.txt", CACHE_BYTES, 1);
    make_old_file("00000000000000000000000000000001.clhist.unfini", CACHE_BYTES / 2, 2);
    make_old_file("00000000000000000000000000000002.clhist", CACHE_BYTES / 2, 3);
    cache_write(key_of(1), "new", 3);
    glob_t found = files_in_folder();
    CU_ASSERT_FATAL(found.gl_pathc == 3);
    CU_ASSERT(strstr(found.gl_pathv[0], "02.clhist") && strstr(found.gl_pathv[2], "notes.txt"));
    CU_ASSERT(cache_has(key_of(1)) && !cache_has(key_of(2)));
    globfree(&found);
    end();
}

static void the_folder_is_made_in_the_users_cache_folder(void) {
    begin();
    char path[PATH_MAX] = "";
    struct stat facts;
    unsetenv("CLHIST_CACHE_DIR");
    append_text(path, sizeof path, "%s/new", folder);
    setenv("XDG_CACHE_HOME", path, 1);
    cache_write(key_of(1), "", 0);
    append_text(path, sizeof path, "/clhist");
    CU_ASSERT(stat(path, &facts) == 0 && (facts.st_mode & 0777) == 0700 && cache_has(key_of(1)));
    unsetenv("XDG_CACHE_HOME");
    end();
}

/* ---- Costs ---- */

static bool foresees(cache_key job, double open_seconds, double build_seconds) {
    device_costs costs = foresee_costs(CLHIST_DEVICE_GPU, job);
    return costs.open_seconds == open_seconds && costs.build_seconds == build_seconds;
}

static void costs_follow_what_was_measured_on_that_driver(void) {
    begin();
    connection link = {&opencl_driver,
                       {{.kind = CLHIST_DEVICE_GPU, .name = "A card", .driver = "1"}}};
    cache_key built = job_of_reduction(CLHIST_F32);
    cache_key other = job_of_reduction(CLHIST_F64);
    CU_ASSERT(foresees(built, 0.5, 1.8));
    note_opening(&link, 2);
    note_build(&link, built, false, 4);
    CU_ASSERT(foresees(built, 2, 0.1) && foresees(other, 2, 4));
    note_build(&link, built, true, 0.25);
    note_opening(&link, 1);
    CU_ASSERT(foresees(built, 1.5, 0.25) && foresees(other, 1.5, 4));
    CU_ASSERT_EQUAL(foresee_costs(CLHIST_DEVICE_CPU, built).build_seconds, 8);
    strcpy(link.traits.info.driver, "2");
    note_opening(&link, 3);
    CU_ASSERT(foresees(built, 3, 1.8));
    end();
}

static void a_fill_leaves_a_note_of_its_job(void) {
    begin();
    schema shape;
    ASSERT_OK(
        schema_create(&(clhist_histogram_options){.rank = 1, .axes = &REGULAR(3, -5, 9)}, &shape));
    rows batch = {.columns = {{.type = CLHIST_F64}}};
    const char *tune = "group=4,unroll=1,unoptimised=1,driver_caches=1";
    setenv("CLHIST_TUNE", tune, 1);
    clhist_context *context;
    uint64_t counts[2];
    ASSERT_OK(clhist_context_create(
        &(clhist_context_options){sizeof(clhist_context_options), "gpu"}, &context));
    CU_ASSERT_EQUAL(foresee_costs(CLHIST_DEVICE_GPU, job_of_fill(&shape, &batch)).build_seconds,
                    1.8);
    ASSERT_OK(clhist_count(context, 1, &REGULAR(2, 0, 2), &samples, 3, counts));
    CU_ASSERT_EQUAL(foresee_costs(CLHIST_DEVICE_GPU, job_of_fill(&shape, &batch)).build_seconds,
                    0.1);
    batch.columns[0].type = CLHIST_F32;
    device_costs fresh = foresee_costs(CLHIST_DEVICE_GPU, job_of_fill(&shape, &batch));
    CU_ASSERT(fresh.build_seconds != 0.1 && fresh.build_seconds != 1.8 &&
              fresh.open_seconds != 0.5);
    unsetenv("CLHIST_TUNE");
    clhist_context_destroy(context);
    schema_free(&shape);
    end();
}

SUITE("cache", TEST(a_program_is_built_once_for_a_driver_and_its_options),
      TEST(only_the_first_build_of_a_driver_with_a_cache_is_announced),
      TEST(a_damaged_refused_or_unwritable_cache_only_costs_a_build),
      TEST(short_memory_leaves_the_cache_sound), TEST(the_oldest_entries_go_and_other_files_stay),
      TEST(the_folder_is_made_in_the_users_cache_folder),
      TEST(costs_follow_what_was_measured_on_that_driver), TEST(a_fill_leaves_a_note_of_its_job))
