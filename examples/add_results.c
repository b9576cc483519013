/* Adds two saved results, and saves the total: add_results A.npz B.npz TOTAL.json */
#include <clhist_io.h>

int main(int argc, char **argv) {
    clhist_histogram *total = NULL, *part = NULL;
    const char *error = NULL;
    if (argc != 4)
        error = "give two results and a name for their total";
    else if (clhist_io_load(NULL, argv[1], &total, NULL) ||
             clhist_io_load(NULL, argv[2], &part, NULL))
        error = clhist_io_last_error();
    if (!error && clhist_histogram_merge(total, part))
        error = clhist_last_error();
    if (!error && clhist_io_save(total, 0, argv[3]))
        error = clhist_io_last_error();
    if (error)
        fprintf(stderr, "%s\n", error);
    clhist_histogram_destroy(total);
    clhist_histogram_destroy(part);
    return error != NULL;
}
