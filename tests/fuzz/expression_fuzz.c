/* Expressions and cuts. Each line that starts with '@' is a definition, and any other a cut. */
#include "fuzz/read_all.h"

enum {
    MAX_LINES = 8
};

static const char table[] =
    "x,n,big,kind,home,ok,at,took,mass (kg),empty,mixed\n"
    "0.5,1,18446744073709551615,cat,cat,True,2024-05-01 09:15:00.000000001,0:00:01,4,,1\n"
    "-inf,-9223372036854775808,0,dog,a=b,False,1700-01-01,2 days 01:00:00,NaN,,a\n"
    ",,,,,,,,1e308,,b\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *cuts[MAX_LINES], *definitions[MAX_LINES];
    read_options read = {.definitions = definitions, .threads = 1};
    query_options wanted = {.any_columns = true, .cuts = cuts};
    char *text = strndup((const char *)data, size), *rest = text;
    for (int i = 0; rest && i < MAX_LINES; i++) {
        const char *line = strsep(&rest, "\n");
        if (*line == '@')
            definitions[read.definition_count++] = line + 1;
        else if (*line)
            cuts[wanted.cut_count++] = line;
    }
    failure refusal = read_all((const uint8_t *)table, sizeof table - 1, read, wanted);
    /* Every mistake must be found before muparser sees it. A message may quote the input. */
    if (strstr(refusal.message, "muparser has failed") && !memmem(data, size, "failed", 6))
        abort();
    free(text);
    return 0;
}
