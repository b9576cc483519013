/* The main function of a CUnit test program. Arguments, if any, are the names of the tests to run.
 */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <CUnit/Basic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define TEST(function)                                                                             \
    { #function, function }

/* Ends a test file: SUITE("name", TEST(first), TEST(second)) */
#define SUITE(name, ...)                                                                           \
    int main(int argc, char **argv) {                                                              \
        const CU_TestInfo tests[] = {__VA_ARGS__, CU_TEST_INFO_NULL};                              \
        return suite_run(name, tests, argc, argv);                                                 \
    }

static inline bool suite_selects(const char *test, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], test) == 0)
            return true;
    return argc == 1;
}

static inline int suite_run(const char *name, const CU_TestInfo *tests, int argc, char **argv) {
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    CU_pSuite suite = CU_add_suite(name, NULL, NULL);
    for (const CU_TestInfo *test = tests; test->pName; test++)
        if (suite_selects(test->pName, argc, argv))
            CU_add_test(suite, test->pName, test->pTestFunc);
    CU_basic_set_mode(CU_BRM_NORMAL);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_tests_run() > 0 && CU_get_number_of_failures() == 0;
    CU_cleanup_registry();
    return passed ? 0 : 1;
}

#endif
