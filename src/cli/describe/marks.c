#include "cli/describe/marks.h"

#include "cli/options/remedies.h"
#include "io/write/numbers.h"

#include <math.h>
#include <string.h>

/* Nines, the ends of the integer types, and the fill values of NetCDF and of well logs. */
bool marks_include(double value) {
    static const char *const others[] = {"32767",      "32768",      "65535",      "2147483647",
                                         "2147483648", "4294967295", "999.25",     "1e+20",
                                         "1e+30",      "1e+35",      "9.96921e+36"};
    char text[NUMBER_TEXT_SIZE];
    double size = fabs(value);
    snprintf(text, sizeof text, size == rint(size) && size < 1e15 ? "%.0f" : "%g", size);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (strcmp(text, others[i]) == 0)
            return true;
    return size >= 99 && text[strspn(text, "9.")] == '\0';
}

bool marks_note(column_description *column, const char *mark, uint64_t rows, const char *remark,
                failure *error) {
    char count[NUMBER_TEXT_SIZE];
    format_grouped(count, rows);
    failure note;
    failure_set(&note, STATUS_DONE, "'%s', in %s %s, %s", mark, count, rows == 1 ? "row" : "rows",
                remark);
    failure_add_cause(&note, CAUSE_MAY_MARK_ABSENCE, mark);
    remedies_add(&note);
    return description_add_note(column, note.message, error);
}
