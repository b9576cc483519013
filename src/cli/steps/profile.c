#include "cli/steps/profile.h"

#include <stdio.h>

double clock_lap(double *mark) {
    double start = *mark;
    *mark = seconds_now();
    return *mark - start;
}

void profile_print_text(const char *label, const char *text) {
    if (text[0])
        fprintf(stderr, "%-9s %s\n", label, text);
}

void profile_print_seconds(const char *stage, double seconds) {
    fprintf(stderr, "%-9s %10.3f ms\n", stage, 1e3 * seconds);
}

void profile_print(const clhist_profile *profile) {
    profile_print_text("device", profile->device);
    profile_print_text("method", profile->method);
    profile_print_text("plan", profile->plan);
    profile_print_seconds("start-up", profile->startup_seconds);
    profile_print_seconds("build", profile->build_seconds);
    profile_print_seconds("upload", profile->upload_seconds);
    profile_print_seconds("kernel", profile->kernel_seconds);
    profile_print_seconds("download", profile->download_seconds);
}
