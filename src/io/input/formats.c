#include "io/input/formats.h"

#include "io/input/decompress.h"

#include <string.h>

#define MAGIC(text) text, sizeof(text) - 1
#define HDF5_MAGIC "\x89HDF\r\n\x1a\n"

enum {
    SIGNATURE_REACH = 4096
};

static const struct signature {
    const char *magic;
    size_t size, offset;
    const char *name;
    const array_format *format; /* NULL for one that is known only in order to be refused */
    const char *remedy;
} signatures[] = {
    {MAGIC(NPY_MAGIC), 0, ".npy", &npy_format, NULL},
    {MAGIC("PK\x03\x04"), 0, "zip", &npz_format, NULL},
    {MAGIC("PK\x05\x06"), 0, "zip", &npz_format, NULL},
    {MAGIC(HDF5_MAGIC), 0, "HDF5", &hdf5_format, NULL},
    /* After a user block, such as MATLAB's. */
    {MAGIC(HDF5_MAGIC), 512, "HDF5", &hdf5_format, NULL},
    {MAGIC(HDF5_MAGIC), 1024, "HDF5", &hdf5_format, NULL},
    {MAGIC(HDF5_MAGIC), 2048, "HDF5", &hdf5_format, NULL},
    {MAGIC("\xfd\x37zXZ\0"), 0, "xz", NULL, "pipe it in through xzcat"},
    {MAGIC("1AY&SY"), 4, "bzip2", NULL, "pipe it in through bzcat"},
    {MAGIC("ustar\0"), 257, "tar", NULL, "unpack it first"},
    {MAGIC("ustar  \0"), 257, "tar", NULL, "unpack it first"},
    {MAGIC("PAR1\x15"), 0, "Parquet", NULL, "convert it to CSV, .npy or HDF5"},
    {MAGIC("root\0"), 0, "ROOT", NULL, "convert it to CSV, .npy or HDF5"},
    {MAGIC("\xd0\xcf\x11\xe0\xa1\xb1"), 0, "Excel", NULL, "save it as CSV"},
};

static const struct signature *find_signature(const char *bytes, size_t size) {
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        const struct signature *known = &signatures[i];
        if (known->offset + known->size <= size &&
            memcmp(bytes + known->offset, known->magic, known->size) == 0)
            return known;
    }
    return NULL;
}

/* One that would change the rows, so that ignoring it would mislead. */
static const char *find_text_option(const input_options *options) {
    if (options->skip_lines > 0)
        return "--skip-lines";
    return options->header == INPUT_HEADER_PRESENT ? "--header" : NULL;
}

bool formats_open(const char *path, const input_options *options, source **stream,
                  const array_format **format, failure *error) {
    const char *bytes;
    size_t size;
    if (!source_open(path, stream, error) || !decompress_if_needed(stream, error) ||
        !source_peek(*stream, SIGNATURE_REACH, &bytes, &size, error))
        return false;
    const char *name = source_name(*stream);
    const struct signature *known = find_signature(bytes, size);
    /* Raw data can start with four given bytes by chance, but hardly with more. */
    if (known && options->raw_type && known->size <= 4)
        known = NULL;
    if (known && !known->format)
        return fail_input(error, "%s is in the %s format, which clhist does not read; %s", name,
                          known->name, known->remedy);
    if (known && options->raw_type)
        return fail_usage(error, "%s is in the %s format, not raw binary; leave out --type", name,
                          known->name);
    *format = known ? known->format : options->raw_type ? &raw_format : NULL;
    if (options->dataset && !(*format && (*format)->has_datasets))
        return fail_usage(error, "--dataset is for HDF5 and .npz files, and %s is neither", name);
    const char *text_option = find_text_option(options);
    if (text_option && *format && options->path_count == 1)
        return fail_usage(error, "%s is for text tables, and %s is not read as one", text_option,
                          name);
    if (options->flatten && !*format && size > 0)
        return fail_usage(error, "--flatten is for arrays, and %s is read as text", name);
    return true;
}
