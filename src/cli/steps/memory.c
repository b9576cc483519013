#include "cli/steps/memory.h"

#include "cli/selftest/check/reference.h"
#include "system/resources.h"

bool memory_check(double bytes, const char *what, failure *error) {
    if (bytes < 0x1p26)
        return true;
    double room = 0.9 * (double)memory_free_bytes();
    return bytes <= room ||
           fail_usage(error, "too large: %s need %.3g GiB of memory, and %.3g GiB is free", what,
                      bytes / 0x1p30, room / 0x1p30);
}

double memory_of_histogram(const clhist_histogram_options *wanted, uint64_t rows, bool checked) {
    double cells, bytes;
    if (clhist_histogram_estimate_size(wanted, rows, &cells, &bytes) != CLHIST_OK)
        return 0; /* creating it says what is wrong */
    /* The values are read, and so are the variances and the keys. */
    bytes += cells * 8 * (1 + wanted->variance + wanted->sparse);
    return checked ? bytes + reference_bytes(wanted, rows) : bytes;
}

bool memory_check_histogram(const clhist_histogram_options *wanted, uint64_t rows, bool checked,
                            failure *error) {
    return memory_check(
        memory_of_histogram(wanted, rows, checked),
        checked ? "the cells, their edges and their check" : "the cells and their edges", error);
}
