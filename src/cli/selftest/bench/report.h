/* What `clhist bench` prints. Each list holds the sweep's records so far, case by case. */
#ifndef CLI_SELFTEST_BENCH_REPORT_H
#define CLI_SELFTEST_BENCH_REPORT_H

#include "cli/selftest/bench/log.h"

enum {
    CASE_NAME_SIZE = 160
};

/* Returns `name`. */
const char *report_case_name(const record *row, char name[CASE_NAME_SIZE]);

/* Prints the last record, under a heading if it starts a case. A skipped one is left out if its
 * reason has been given already. */
void report_latest(const record_list *visited);

/* The fastest way to run each case, and then the time of each stage. */
void report_summary(const record_list *visited);

#endif
