#include "io/read/formats/formats.h"

#include "io/bytes/decompress.h"

#include <string.h>

extern const input_format text_format, raw_format, npy_format, npz_format, hdf5_format,
    parquet_format, arrow_file_format, arrow_stream_format, json_lines_format, netcdf_format,
    fits_format;

#define MAGIC(text) text, sizeof(text) - 1
#define HDF5_MAGIC MAGIC("\x89HDF\r\n\x1a\n")
#define REFUSED(name, instead) &(const input_format){name}, instead
#define JSON_ARRAY REFUSED("JSON array", "save it with one record on each line")

enum {
    SIGNATURE_REACH = 4096
};

/* The first that fits decides. A file that none fits is text, or raw if the user gives a type. */
static const struct signature {
    const char *magic;
    size_t size, offset;
    const input_format *format;
    const char *instead; /* what to do, for a format that is known only in order to be refused */
} signatures[] = {
    {MAGIC("\x93NUMPY"), 0, &npy_format},
    {MAGIC("PK\x03\x04"), 0, &npz_format},
    {MAGIC("PK\x05\x06"), 0, &npz_format},
    {HDF5_MAGIC, 0, &hdf5_format},
    /* After a user block, such as MATLAB's. */
    {HDF5_MAGIC, 512, &hdf5_format},
    {HDF5_MAGIC, 1024, &hdf5_format},
    {HDF5_MAGIC, 2048, &hdf5_format},
    {MAGIC("CDF\x01"), 0, &netcdf_format},
    {MAGIC("CDF\x02"), 0, &netcdf_format},
    {MAGIC("CDF\x05"), 0, &netcdf_format},
    {MAGIC("SIMPLE  =      "), 0, &fits_format},
    {MAGIC("PAR1\x15"), 0, &parquet_format},
    {MAGIC("ARROW1\0\0"), 0, &arrow_file_format},
    {MAGIC("\xff\xff\xff\xff"), 0, &arrow_stream_format},
    {MAGIC("{\""), 0, &json_lines_format},
    {MAGIC("{ \""), 0, &json_lines_format},
    {MAGIC("\xef\xbb\xbf{\""), 0, &json_lines_format},
    {MAGIC("\xfd\x37zXZ\0"), 0, REFUSED("xz", "pipe it in through xzcat")},
    {MAGIC("1AY&SY"), 4, REFUSED("bzip2", "pipe it in through bzcat")},
    {MAGIC("ustar\0"), 257, REFUSED("tar", "unpack it first")},
    {MAGIC("ustar  \0"), 257, REFUSED("tar", "unpack it first")},
    {MAGIC("FEA1\0"), 0, REFUSED("Feather 1", "save it again with today's pyarrow")},
    {MAGIC("[{\""), 0, JSON_ARRAY},
    {MAGIC("[\n{\""), 0, JSON_ARRAY},
    {MAGIC("[\n\t{"), 0, JSON_ARRAY},
    {MAGIC("[\n  "), 0, JSON_ARRAY},
    {MAGIC("[\r\n "), 0, JSON_ARRAY},
    {MAGIC("root\0"), 0, REFUSED("ROOT", "convert it to CSV, .npy or HDF5")},
    {MAGIC("\xd0\xcf\x11\xe0\xa1\xb1"), 0, REFUSED("Excel", "save it as CSV")},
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

static bool choose_format(const char *name, const struct signature *known, bool is_raw,
                          const input_format **format, failure *error) {
    /* Raw data can start with four given bytes by chance, but hardly with more. */
    if (!known || (is_raw && known->size <= 4)) {
        *format = is_raw ? &raw_format : &text_format;
        return true;
    }
    *format = known->format;
    if (known->instead)
        return fail_input(error, "%s is in the %s format, which clhist does not read; %s", name,
                          known->format->name, known->instead);
    return !is_raw ||
           fail_because(error, STATUS_USAGE, CAUSE_NOT_RAW, NULL,
                        "%s is in the %s format, not raw binary", name, known->format->name);
}

/* Only those that would change the rows, so that ignoring them would mislead. */
static bool check_text_options(const char *name, const text_options *options, failure *error) {
    if (options->skip_lines == 0 && options->header != HEADER_PRESENT)
        return true;
    return fail_because(error, STATUS_USAGE,
                        options->skip_lines ? CAUSE_NO_LINES_TO_SKIP : CAUSE_NO_HEADER_ROW, name,
                        "%s is not a text table", name);
}

static bool check_options(const char *name, const input_format *format, const read_options *options,
                          bool is_only_file, bool is_empty, failure *error) {
    if (options->arrays.dataset && !format->has_datasets)
        return fail_because(error, STATUS_USAGE, CAUSE_NO_DATASETS, name, "%s has no datasets",
                            name);
    if (!format->is_text && is_only_file && !check_text_options(name, &options->text, error))
        return false;
    if (options->arrays.flatten && !format->arrays && !is_empty)
        return fail_because(error, STATUS_USAGE, CAUSE_NO_ARRAY_TO_FLATTEN, NULL,
                            "%s is read as %s", name, format->name);
    return true;
}

bool format_is_part_of_folder(const char *path) {
    byte_stream *stream = NULL;
    const char *bytes;
    size_t size;
    struct stat found;
    failure unused;
    const struct signature *known =
        stat(path, &found) == 0 && S_ISREG(found.st_mode) && stream_open(path, &stream, &unused) &&
                stream_peek(stream, SIGNATURE_REACH, &bytes, &size, &unused)
            ? find_signature(bytes, size)
            : NULL;
    stream_close(stream);
    return known && (known->format == &parquet_format || known->format == &arrow_file_format);
}

bool format_detect(const char *path, const read_options *options, bool is_only_file,
                   byte_stream **stream, const input_format **format, failure *error) {
    const char *bytes;
    size_t size;
    if (stream_open(path, stream, error) && decompress_if_needed(stream, error) &&
        stream_peek(*stream, SIGNATURE_REACH, &bytes, &size, error) &&
        choose_format(stream_name(*stream), find_signature(bytes, size),
                      options->arrays.raw_type != 0, format, error) &&
        check_options(stream_name(*stream), *format, options, is_only_file, size == 0, error))
        return true;
    stream_close(*stream);
    *stream = NULL;
    return false;
}
