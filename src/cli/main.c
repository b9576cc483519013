#include "cli/run.h"

#include <stdio.h>

int main(int argc, char **argv) {
    failure error;
    if (cli_run(argc, argv, NULL, &error))
        return STATUS_DONE;
    if (error.message[0])
        fprintf(stderr, "clhist: %s\n", error.message);
    return error.status;
}
