#include "io/read/formats/text/units.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    MAX_UNIT_SIZE = 40
};

/* Each list has a space on both sides of every word. */
static const char prefixes[] = " f p n u µ μ m c d h k M G T P kilo milli micro nano centi ";
static const char symbols[] = " s m g A K mol cd Hz N Pa J W C V F Ω ohm Ohm S Wb T H lm lx Bq Gy "
                              "Sv eV L l bar rad sr B b bit bps Wh Ah VA pc Jy M cal Da as yr ";
static const char words[] = " % ‰ ° °c °f ºc degc degf deg degree celsius kelvin second sec minute "
                            "min hour hr h d day week month year meter metre gram litre liter volt "
                            "amp ampere watt joule newton pascal in inch ft feet mi mile lb oz "
                            "knot kn mph kph rpm psi atm torr mmhg ppm ppb psu db dbm count byte "
                            "kib mib gib px pixel mag arcsec arcmin au a.u. arb percent usd eur "
                            "gbp $ € £ utc c ";

static bool is_listed(const char *list, const char *text, size_t size, bool in_any_case) {
    for (const char *item = list + 1; *item; item += strcspn(item, " ") + 1)
        if (strcspn(item, " ") == size &&
            (in_any_case ? strncasecmp(item, text, size) : memcmp(item, text, size)) == 0)
            return true;
    return false;
}

static bool is_base(const char *text, size_t size) {
    bool may_be_plural = size > 2 && text[size - 1] == 's';
    return is_listed(symbols, text, size, false) || is_listed(words, text, size, true) ||
           (may_be_plural && is_listed(words, text, size - 1, true));
}

static bool is_factor(const char *text, size_t size) {
    for (size_t prefix = 0; prefix < size; prefix++)
        if ((prefix == 0 || is_listed(prefixes, text, prefix, false)) &&
            is_base(text + prefix, size - prefix))
            return true;
    return false;
}

/* The size of what stands between factors at `p`: an operator, or part of a power. */
static size_t match_joint(const char *p, const char *end) {
    if (isdigit((unsigned char)*p) || (*p && strchr(" /*^-_()", *p)))
        return 1;
    return end - p >= 2 && is_listed(" ² ³ · ", p, 2, false) ? 2 : 0;
}

static bool is_bracketed(field cell) {
    return cell.end - cell.start >= 2 && ((*cell.start == '[' && cell.end[-1] == ']') ||
                                          (*cell.start == '(' && cell.end[-1] == ')'));
}

bool unit_is_likely(field cell) {
    if (cell.start == cell.end || cell.end - cell.start > MAX_UNIT_SIZE)
        return false;
    if (is_bracketed(cell))
        return true;
    /* "12 kg" is a value, and "1/s" a unit. */
    if (match_joint(cell.start, cell.end) && memcmp(cell.start, "1/", 2) != 0)
        return false;
    size_t factors = 0;
    for (const char *p = cell.start, *start = p; p < cell.end; start = p) {
        while (p < cell.end && !match_joint(p, cell.end))
            p++;
        if (p > start && !is_factor(start, (size_t)(p - start)))
            return false;
        factors += p > start;
        p += p < cell.end ? match_joint(p, cell.end) : 0;
    }
    return factors > 0;
}

field unit_text(field cell) {
    if (is_bracketed(cell))
        cell = (field){cell.start + 1, cell.end - 1, cell.quoted};
    if (cell.end - cell.start == 1 && *cell.start == '-')
        cell.end--;
    return cell;
}
