/* Loads any bytes as a saved result, shows what loads in every text form, and saves it again. */
#include "cli/options/saved.h"
#include "io/write/csv.h"
#include "plot/plot.h"
#include "support/memory_file.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static size_t little_endian(const uint8_t *bytes, size_t count) {
    size_t value = 0;
    while (count-- > 0)
        value = value << 8 | bytes[count];
    return value;
}

#ifdef __clang__
__attribute__((no_sanitize("coverage")))
#endif
static uint32_t
checksum(const uint8_t *bytes, size_t count) {
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        sum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? 0xEDB88320 : 0);
    }
    return ~sum;
}

/* Otherwise a changed array would stop at its checksum, and never reach the code that reads it.
 * The offsets are those of ZIP's central and local headers. */
static void mend_checksums(uint8_t *bytes, size_t size) {
    size_t budget = size;
    for (uint8_t *entry = bytes;
         (entry = memmem(entry, size - (size_t)(entry - bytes), "PK\1\2", 4)) &&
         entry + 46 <= bytes + size;
         entry += 46) {
        size_t local = little_endian(entry + 42, 4), length = little_endian(entry + 20, 4);
        if (local + 30 > size || length > budget)
            continue;
        size_t start = local + 30 + little_endian(bytes + local + 26, 2) +
                       little_endian(bytes + local + 28, 2);
        if (start + length > size)
            continue;
        uint32_t sum = checksum(bytes + start, length);
        budget -= length;
        for (int i = 0; i < 4; i++)
            entry[16 + i] = (uint8_t)(sum >> 8 * i);
    }
}

/* What loads can be saved, and that loads too. */
static void save_again(const result *shown) {
    memory_file file = memory_file_create("", 0);
    FILE *stream = fopen(file.path, "w+be");
    clhist_histogram *again = NULL;
    if (!stream)
        abort();
    if (clhist_io_write(shown->histogram, 0, CLHIST_IO_NPZ, stream, "again") != CLHIST_IO_OK ||
        fseek(stream, 0, SEEK_SET) != 0 ||
        clhist_io_read(NULL, stream, "again", &again, NULL) != CLHIST_IO_OK) {
        fprintf(stderr, "%s\n", clhist_io_last_error());
        abort();
    }
    clhist_histogram_destroy(again);
    fclose(stream);
    close(file.descriptor);
}

static void show(const result *shown) {
    static FILE *nowhere;
    if (!nowhere)
        nowhere = fopen("/dev/null", "we");
    failure error;
    result_cells cells;
    if (!cells_read(shown, &cells, &error))
        return;
    csv_write(&cells, ',', nowhere, &error);
    clhist_io_write(shown->histogram, result_read_flags(shown), CLHIST_IO_JSON, nowhere, "nowhere");
    chart_write(&cells, &(plot_style){.log_scale = cells.totals.missing % 2}, nowhere, &error);
    cells_free(&cells);
    save_again(shown);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(size + 1);
    if (!bytes)
        abort();
    mend_checksums(memcpy(bytes, data, size), size);
    memory_file file = memory_file_create(bytes, size);
    failure error = {0};
    result saved;
    if (saved_load(file.path, &saved, &error))
        show(&saved);
    else if (error.status != STATUS_BAD_INPUT || !strstr(error.message, file.path))
        abort();
    clhist_histogram_destroy(saved.histogram);
    close(file.descriptor);
    free(bytes);
    return 0;
}
