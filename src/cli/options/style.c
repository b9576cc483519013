#include "cli/options/style.h"

#include "io/number.h"
#include "io/printable.h"

#include <math.h>
#include <string.h>

enum {
    LEAST_PIXELS = 100,
    MOST_PIXELS = 8000
};

static const struct size_unit {
    const char *name;
    double points; /* 0 for pixels */
} units[] = {{"px", 0},
             {"pt", 1},
             {"in", POINTS_PER_INCH},
             {"cm", POINTS_PER_INCH / 2.54},
             {"mm", POINTS_PER_INCH / 25.4}};

/* Returns the rest of the text, or NULL. `unit` stays as it is if none is written. */
static const char *read_length(const char *text, double *length, const struct size_unit **unit) {
    text = number_scan_real(text, text + strlen(text), '.', length);
    for (size_t i = 0; text && i < sizeof units / sizeof *units; i++)
        if (strncmp(text, units[i].name, 2) == 0) {
            *unit = &units[i];
            return text + 2;
        }
    return text;
}

static bool read_size(const char *text, picture_size *size, failure *error) {
    const struct size_unit *first = NULL, *unit = units;
    const char *rest = read_length(text, &size->width, &first);
    rest =
        rest && (*rest == 'x' || *rest == 'X') ? read_length(rest + 1, &size->height, &unit) : NULL;
    if (!rest || *rest || (first && first != unit))
        return fail_usage(error,
                          "--size: '%.80s' is not a size, such as 1200x800 in pixels, or "
                          "8.6x6cm for print, with cm, mm, in or pt",
                          text);
    size->is_for_print = unit->points > 0;
    double pixels =
        size->is_for_print ? unit->points * PRINTED_PIXELS_PER_INCH / POINTS_PER_INCH : 1;
    if (!(size->width * pixels >= LEAST_PIXELS && size->height * pixels >= LEAST_PIXELS) ||
        fmax(size->width, size->height) * pixels > MOST_PIXELS)
        return fail_usage(error, "--size %.80s: each side must be from %.4g to %.4g %s%s", text,
                          LEAST_PIXELS / pixels, MOST_PIXELS / pixels, unit->name,
                          size->is_for_print ? "" : "; for print add cm, mm, in or pt");
    size->width *= size->is_for_print ? unit->points : 1;
    size->height *= size->is_for_print ? unit->points : 1;
    return true;
}

static void warn_of_flaw(text_flaw flaw, const char *font, const char *character) {
    if (flaw == FLAW_REVERSED)
        fputs("clhist: warning: pictures set all text from left to right, so Arabic and Hebrew "
              "are reversed\n",
              stderr);
    else
        fprintf(stderr,
                "clhist: warning: the font %s has no '%s'; --font chooses another, and "
                "fc-list lists them\n",
                PRINTABLE(font), character);
}

bool plot_style_read(const cli_options *options, plot_style *style, failure *error) {
    *style = (plot_style){.title = options->title,
                          .log_scale = options->log_scale,
                          .x_label = options->x_label,
                          .y_label = options->y_label,
                          .font = options->font,
                          .hides_totals = options->quiet,
                          .on_flaw = warn_of_flaw};
    return !options->size || read_size(options->size, &style->size, error);
}
