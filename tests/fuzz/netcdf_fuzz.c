/* Headers of classic NetCDF files. A refusal has a message, and more data never cause one. */
#include "io/read/formats/netcdf/extent.h"
#include "support/memory_file.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    memory_file file = memory_file_create(data, size);
    failure error = {0};
    bool is_whole = netcdf_check_extent(file.descriptor, "input", &error);
    if (ftruncate(file.descriptor, (off_t)size + 100) != 0 ||
        (is_whole ? !netcdf_check_extent(file.descriptor, "input", &error) : !error.message[0]))
        abort();
    close(file.descriptor);
    return 0;
}
