#include "plot/colour.h"
#include "plot/lines.h"
#include "plot/ruler.h"
#include "support/suite.h"

#include <float.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_labels(scale along, unsigned intervals, const char *expected) {
    tick_list ticks;
    scale_ticks(&along, intervals, &ticks);
    char text[MAX_TICKS * TICK_LABEL_SIZE] = "", *end = text;
    for (size_t i = 0; i < ticks.count; i++)
        if (ticks.items[i].label[0])
            end += sprintf(end, "%s%s", end > text ? " " : "", ticks.items[i].label);
    if (strcmp(text, expected) != 0)
        printf("\nthe labels are: %s\n", text);
    return strcmp(text, expected) == 0;
}

static void ticks_are_round(void) {
    CU_ASSERT(has_labels((scale){60, 120}, 6, "60 70 80 90 100 110 120"));
    CU_ASSERT(has_labels((scale){0.1, 0.7}, 6, "0.1 0.2 0.3 0.4 0.5 0.6 0.7"));
    CU_ASSERT(has_labels((scale){-3.7, 4.1}, 5, "-2 0 2 4"));
    CU_ASSERT(has_labels((scale){0, 4.2e6}, 3, "0 2e6 4e6"));
    CU_ASSERT(has_labels((scale){1e9, 1e9 + 1}, 2, "1000000000.0 1000000000.5 1000000001.0"));
    CU_ASSERT(has_labels((scale){-DBL_MAX, DBL_MAX}, 4, "-1e308 0 1e308"));
    CU_ASSERT(has_labels((scale){-0.5, 2.5, .whole = true}, 10, "0 1 2"));
    CU_ASSERT(has_labels((scale){0, 1, .before = 0.1, .after = 0.1}, 1, "-inf 0 1 inf"));
    CU_ASSERT(has_labels((scale){0.1, 1000, true}, 8, "0.1 1 10 100 1000"));
    CU_ASSERT(has_labels((scale){1, 30, true}, 8, "1 2 5 10 20"));
    CU_ASSERT(has_labels((scale){1e-300, 1e300, true}, 3, "1e-200 1e0 1e200"));
}

static double any_double(void) {
    return ldexp(drand48() * 2 - 1, (int)(drand48() * 2098) - 1074);
}

static void every_label_names_its_position(void) {
    srand48(1);
    size_t labels = 0, wrong = 0;
    for (int trial = 0; trial < 20000; trial++) {
        extent span = EMPTY_EXTENT;
        double first = any_double();
        extent_add(&span, first);
        extent_add(&span, trial % 3 ? first * (1 + exp2(10 - 70 * drand48())) : any_double());
        scale along = scale_over(span, trial % 2);
        tick_list ticks;
        scale_ticks(&along, 1 + trial % 11, &ticks);
        double previous = 0;
        for (const tick *mark = ticks.items; mark < ticks.items + ticks.count; mark++) {
            wrong += !(mark->position >= previous && mark->position <= 1);
            previous = mark->position;
            if (!mark->label[0])
                continue;
            labels++;
            /* Near the resolution of float64, a label may round to the neighbouring value. */
            double value = strtod(mark->label, NULL);
            wrong += scale_position(&along, nextafter(value, -INFINITY)) > mark->position + 1e-9 ||
                     scale_position(&along, nextafter(value, INFINITY)) < mark->position - 1e-9;
        }
    }
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT(labels > 40000);
}

/* CIE L*, which is not the measure that the map was built with. */
static double lightness(uint32_t colour) {
    static const double shares[] = {0.0722, 0.7152, 0.2126};
    double luminance = 0;
    for (int i = 0; i < 3; i++)
        luminance += shares[i] * pow(((colour >> 8 * i & 0xFF) / 255.0 + 0.055) / 1.055, 2.4);
    return 116 * cbrt(luminance) - 16;
}

static void the_colour_map_brightens_evenly(void) {
    double mean = (lightness(colour_of_position(1)) - lightness(colour_of_position(0))) / 10;
    CU_ASSERT(mean > 6);
    for (int i = 0; i < 10; i++)
        CU_ASSERT_DOUBLE_EQUAL(lightness(colour_of_position((i + 1) / 10.0)) -
                                   lightness(colour_of_position(i / 10.0)),
                               mean, 0.2 * mean);
    for (int i = 1; i < 8; i++)
        CU_ASSERT(lightness(coarse_colour_of_position(i / 7.0)) >
                  lightness(coarse_colour_of_position((i - 1) / 7.0)) + 5);
}

#ifdef HAVE_CAIRO
static off_t saved_size(const line_plot *plot, const char *folder, const char *name) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    failure error;
    struct stat status;
    return line_plot_save(plot, path, &error) && stat(path, &status) == 0 && unlink(path) == 0
               ? status.st_size
               : 0;
}
#endif

static void line_plots_leave_out_what_cannot_be_shown(void) {
    const double x[] = {1e5, 1e6, 1e7, 1e8, 1e9}, y[] = {0.5, 2, NAN, -1, INFINITY};
    line_series series = {"serial", x, y, 5};
    line_panel panels[] = {{"full", &series, 1}, {NULL}};
    line_plot plot = {"time", "rows", "seconds", true, true, panels, 2};
    failure error;
    CU_ASSERT_FALSE(line_plot_save(&plot, "lines.txt", &error));
#ifdef HAVE_CAIRO
    char folder[] = "/tmp/clhist-lines-XXXXXX";
    CU_ASSERT_PTR_NOT_NULL_FATAL(mkdtemp(folder));
    off_t all = saved_size(&plot, folder, "lines.png");
    series.count = 2;
    CU_ASSERT_EQUAL(saved_size(&plot, folder, "lines.png"), all);
    series.count = 0;
    off_t empty = saved_size(&plot, folder, "lines.png");
    CU_ASSERT(empty > 0 && empty != all);
    CU_ASSERT(saved_size(&(line_plot){0}, folder, "lines.pdf") > 0);
    CU_ASSERT_EQUAL(rmdir(folder), 0);
#endif
}

SUITE("plot", TEST(ticks_are_round), TEST(every_label_names_its_position),
      TEST(the_colour_map_brightens_evenly), TEST(line_plots_leave_out_what_cannot_be_shown))
