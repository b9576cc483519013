/* Text tables. The last byte chooses the options, so that a plain table is a seed. */
#include "fuzz/read_all.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const columns[] = {"x"}, *const cuts[] = {"1=-5:1e3"};
    static const char *const both[] = {"1,2"}, *const formats[] = {"1=%d.%m.%Y"};
    static const char delimiters[] = {',', ';', '\t', ' '};
    /* These would go to other libraries. */
    if (memmem(data, size, "\x89HDF", 4) || memmem(data, size, "CDF", 3) ||
        memmem(data, size, "SIMPLE", 6) || (size >= 2 && memcmp(data, "PK", 2) == 0))
        return 0;
    unsigned choice = size > 0 ? data[--size] ^ '\n' : 0;
    text_options options = {.skip_bad_rows = choice & 1};
    query_options wanted = {.any_columns = true};
    if (choice & 2) {
        wanted.columns = columns;
        wanted.column_count = 1;
    }
    unsigned variant = choice >> 2 & 3;
    size_t format_count = 0;
    switch (choice >> 4) {
    case 1:
        options.delimiter = delimiters[variant];
        break;
    case 2:
        options.decimal = variant & 1 ? ',' : '.';
        options.delimiter = variant & 2 ? ',' : 0;
        break;
    case 3:
        options.header = variant & 1 ? HEADER_PRESENT : HEADER_ABSENT;
        break;
    case 4:
        options.skip_lines = variant + 1;
        break;
    case 5:
        wanted.cuts = cuts;
        wanted.cut_count = 1;
        wanted.weight_column = "2";
        break;
    case 6:
        wanted = (query_options){variant & 1 ? columns : both, 1, .counts_distinct = variant & 1};
        format_count = variant >> 1;
        break;
    default:
        break;
    }
    read_all(data, size,
             (read_options){options, .threads = 1, .time_formats = formats,
                            .time_format_count = format_count},
             wanted);
    return 0;
}
