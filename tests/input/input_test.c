/* What the command line cannot arrange: shares, and files that change at a chosen moment. */
#include "input/one_query.h"
#include "support/memory_file.h"
#include "support/suite.h"

#include <sys/stat.h>

enum {
    MOST_FILES = 7,
    LARGE = 1 << 20 /* values, which is enough to be mapped */
};

static memory_file count_up(uint32_t first, uint32_t count, bool as_text) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    for (uint32_t value = first; value < first + count; value++)
        if (as_text)
            fprintf(out, "%u\n", value);
        else
            fwrite(&value, sizeof value, 1, out);
    fclose(out);
    memory_file file = memory_file_create(bytes, size);
    free(bytes);
    return file;
}

static uint64_t value_at(const clhist_column *column, uint64_t row) {
    return column->type == CLHIST_U32 ? ((const uint32_t *)column->data)[row]
                                      : ((const uint64_t *)column->data)[row];
}

/* Checks that the values go on from `*next`. */
static bool read_in_order(one_query *files, uint64_t *next, failure *error) {
    for (clhist_batch batch; one_query_next(files, &batch, error);) {
        if (batch.rows == 0)
            return true;
        uint64_t misplaced = 0;
        for (uint64_t row = 0; row < batch.rows; row++)
            misplaced += value_at(batch.coordinates, row) != (*next)++;
        CU_ASSERT_EQUAL(misplaced, 0);
    }
    return false;
}

static void check_shares(const uint32_t *sizes, size_t count, uint32_t shares, bool as_text) {
    memory_file made[MOST_FILES];
    const char *paths[MOST_FILES];
    uint32_t total = 0;
    for (size_t i = 0; i < count; total += sizes[i++]) {
        made[i] = count_up(total, sizes[i], as_text);
        paths[i] = made[i].path;
    }
    input_options options = {{paths, count, .share_count = shares},
                             .read.arrays.raw_type = as_text ? 0 : CLHIST_U32};
    uint64_t next = 0, again = 0;
    for (; options.files.share_index < shares; options.files.share_index++) {
        one_query files;
        failure error;
        CU_ASSERT_FATAL(one_query_open(options, &(query_options){0}, &files, &error));
        uint64_t start = next;
        input_plan_rewind(files.in);
        CU_ASSERT(read_in_order(&files, &next, &error) && input_rewind(files.in, &error) &&
                  read_in_order(&files, &again, &error));
        if (count == 1 && !as_text)
            CU_ASSERT(next - start == total / shares || next - start == total / shares + 1);
        one_query_close(&files);
    }
    CU_ASSERT(next == total && again == total);
    for (size_t i = 0; i < count; i++)
        close(made[i].descriptor);
}

static void shares_hold_each_row_once(void) {
    static const uint32_t sizes[][MOST_FILES] = {{1000, 0, 3, 17, 1, 500, 2},
                                                 {0, 0, 5, 0, 9, 1, 0}};
    for (size_t set = 0; set < 2; set++)
        for (size_t count = 1; count <= MOST_FILES; count++)
            for (uint32_t shares = 1; shares <= 9; shares++) {
                check_shares(sizes[set], count, shares, false);
                check_shares(sizes[set], count, shares, true);
            }
}

static one_query open_raw(const char *const *path) {
    input_options options = {{path, 1}, .read.arrays.raw_type = CLHIST_U32};
    one_query files;
    failure error;
    CU_ASSERT_FATAL(one_query_open(options, &(query_options){0}, &files, &error));
    return files;
}

static void a_change_between_passes_is_an_error(void) {
    for (int grows = 0; grows < 2; grows++) {
        memory_file file = count_up(0, 100, false);
        const char *path = file.path;
        futimens(file.descriptor, (struct timespec[]){{1, 0}, {1, 0}});
        one_query files = open_raw(&path);
        failure error;
        uint64_t next = 0;
        input_plan_rewind(files.in);
        CU_ASSERT(read_in_order(&files, &next, &error));
        CU_ASSERT_EQUAL(pwrite(file.descriptor, "ABCD", 4, grows ? 400 : 0), 4);
        clhist_batch batch;
        CU_ASSERT_FALSE(input_rewind(files.in, &error) && one_query_next(&files, &batch, &error));
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "changed while it was being read"));
        one_query_close(&files);
        close(file.descriptor);
    }
}

static void a_file_cut_short_under_a_batch_is_an_error(void) {
    memory_file file = count_up(0, LARGE, false);
    const char *path = file.path;
    one_query files = open_raw(&path);
    failure error;
    clhist_batch batch;
    CU_ASSERT_FATAL(one_query_next(&files, &batch, &error) && batch.rows == LARGE);
    CU_ASSERT_EQUAL(ftruncate(file.descriptor, 0), 0);
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a fatal assertion does not return. */
    CU_ASSERT_EQUAL(value_at(batch.coordinates, LARGE - 1), 0);
    CU_ASSERT_FALSE(one_query_next(&files, &batch, &error));
    CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "changed while it was being read"));
    one_query_close(&files);
    close(file.descriptor);
}

/* The second file outgrows the memory for parsed text, so it alone is read twice. */
static void a_second_pass_mixes_kept_and_reread_files(void) {
    const uint32_t sizes[] = {10, 4300000, 10};
    check_shares(sizes, 3, 1, true);
}

/* The coordinates of the rows that a query keeps, added up. */
static uint64_t add_kept(query *asked, const block *rows) {
    clhist_batch batch;
    kept_samples kept = {0};
    failure error;
    CU_ASSERT_FATAL(query_apply(asked, rows, &batch, &error) &&
                    query_kept_samples(asked, 0, &kept, &error));
    uint64_t sum = 0;
    for (uint64_t row = 0; row < kept.rows; row++)
        sum += value_at(&kept.column, row);
    return sum;
}

static void queries_share_the_columns_and_passes_of_a_pipe(void) {
    static const char text[] = "x,y,unused\n1,10,0\n2,20,0\n4,,0\n";
    int ends[2];
    CU_ASSERT_FATAL(pipe(ends) == 0 && write(ends[1], text, strlen(text)) > 0);
    close(ends[1]);
    char name[32];
    snprintf(name, sizeof name, "/dev/fd/%d", ends[0]);
    const char *path = name, *x = "x", *y = "y", *high_y = "y=15:";
    input *in;
    query *first = NULL, *second = NULL;
    failure error;
    CU_ASSERT_FATAL(input_open(&(input_options){{&path, 1}}, &in, &error));
    selection *chosen = input_selection(in);
    CU_ASSERT_FATAL(query_create(&(query_options){&x, 1, .cuts = &high_y, .cut_count = 1}, chosen,
                                 &first, &error) &&
                    query_create(&(query_options){&y, 1}, chosen, &second, &error) &&
                    input_start(in, &error));
    input_plan_rewind(in);
    for (int pass = 0; pass < 3; pass++) {
        const block *rows;
        CU_ASSERT_FATAL(input_next(in, &rows, &error) && rows->rows == 3);
        CU_ASSERT_EQUAL(rows->column_count, 2);
        CU_ASSERT_EQUAL(add_kept(first, rows), 2);
        CU_ASSERT_EQUAL(add_kept(second, rows), 30);
        CU_ASSERT(input_next(in, &rows, &error) && rows->rows == 0 && input_rewind(in, &error));
    }
    query_destroy(first);
    query_destroy(second);
    input_close(in);
    close(ends[0]);
}

SUITE("input", TEST(shares_hold_each_row_once), TEST(a_change_between_passes_is_an_error),
      TEST(a_file_cut_short_under_a_batch_is_an_error),
      TEST(a_second_pass_mixes_kept_and_reread_files),
      TEST(queries_share_the_columns_and_passes_of_a_pipe))
