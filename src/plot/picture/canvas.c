#include "plot/plot.h"

#include "io/write/file.h"

bool picture_format_of(const char *path, picture_format *format) {
    static const char *const extensions[] = {".png", ".svg", ".pdf"};
    for (*format = PICTURE_PNG; *format <= PICTURE_PDF; ++*format)
        if (path_has_extension(path, extensions[*format]))
            return true;
    return false;
}

#ifdef HAVE_CAIRO

#include "io/printable.h"
#include "plot/picture/canvas.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <string.h>

enum {
    MAX_TEXT_SIZE = 4096,
    LINE_SIZE = 400
};

static const double least_text = 0.7; /* of its size, for text that is short of room */

bool picture_available(failure *error) {
    (void)error;
    return true;
}

/* The stream remembers a failure, and its owner reports it with the cause. */
static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned count) {
    fwrite(bytes, 1, count, stream);
    return CAIRO_STATUS_SUCCESS;
}

/* Text stays legible on a small page: at least 8 points high in print, or 12 pixels, until the plot
 * itself would have no room. */
static double zoom_for(picture_size size, double width, double height) {
    double fitting = fmin(size.width / width, size.height / height);
    return fmin(fmax(fitting, size.is_for_print ? 8.0 / 16 : 12.0 / 16), fitting / 0.6);
}

static cairo_surface_t *create_surface(const canvas *sheet, double width, double height) {
    if (sheet->format == PICTURE_PDF)
        return cairo_pdf_surface_create_for_stream(write_bytes, sheet->stream, width, height);
    if (sheet->format == PICTURE_PNG)
        return cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)lround(width),
                                          (int)lround(height));
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(write_bytes, sheet->stream, width, height);
    picture_size size = sheet->style->size;
    if (size.width > 0)
        cairo_svg_surface_set_document_unit(surface, size.is_for_print ? CAIRO_SVG_UNIT_PT
                                                                       : CAIRO_SVG_UNIT_PX);
    return surface;
}

void canvas_plan(canvas *sheet, double width, double height) {
    picture_size size = sheet->style->size;
    double zoom = 1, pixels = PIXELS_PER_POINT;
    if (size.width > 0) {
        zoom = zoom_for(size, width, height);
        width = size.width / zoom;
        height = size.height / zoom;
        pixels = size.is_for_print ? (double)PRINTED_PIXELS_PER_INCH / POINTS_PER_INCH : 1;
    }
    sheet->page = (box){0, 0, width, height};
    sheet->zoom = sheet->format == PICTURE_PNG ? zoom * pixels : zoom;
    sheet->detail = sheet->format == PICTURE_PNG ? fmin(sheet->zoom / PIXELS_PER_POINT, 1) : 1;
}

void canvas_open(canvas *sheet, double width, double height, double font_size) {
    canvas_plan(sheet, width, height);
    cairo_surface_t *surface =
        create_surface(sheet, sheet->page.width * sheet->zoom, sheet->page.height * sheet->zoom);
    sheet->pen = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_scale(sheet->pen, sheet->zoom, sheet->zoom);
    sheet->font_size = font_size;

    /* Text is to look the same in every format, whatever the desktop's settings are. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(sheet->pen, options);
    cairo_font_options_destroy(options);
    canvas_colour(sheet, 0xFFFFFF);
    cairo_paint(sheet->pen);
}

bool canvas_close(canvas *sheet, failure *error) {
    cairo_surface_t *surface = cairo_get_target(sheet->pen);
    cairo_status_t status = cairo_status(sheet->pen);
    if (status == CAIRO_STATUS_SUCCESS && sheet->format == PICTURE_PNG)
        status = cairo_surface_write_to_png_stream(surface, write_bytes, sheet->stream);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_destroy(sheet->pen);
    return status == CAIRO_STATUS_SUCCESS ||
           fail_input(error, "cannot draw the plot: %s", cairo_status_to_string(status));
}

void canvas_tint(canvas *sheet, uint32_t colour, double opacity) {
    cairo_set_source_rgba(sheet->pen, (colour >> 16) / 255.0, (colour >> 8 & 0xFF) / 255.0,
                          (colour & 0xFF) / 255.0, opacity);
}

void canvas_colour(canvas *sheet, uint32_t colour) {
    canvas_tint(sheet, colour, 1);
}

void canvas_line(canvas *sheet, double x0, double y0, double x1, double y1) {
    cairo_move_to(sheet->pen, x0, y0);
    cairo_line_to(sheet->pen, x1, y1);
}

void canvas_image(canvas *sheet, cairo_surface_t *image, box area) {
    cairo_t *pen = sheet->pen;
    cairo_surface_mark_dirty(image);
    cairo_save(pen);
    cairo_translate(pen, area.x, area.y);
    cairo_scale(pen, area.width / fmax(cairo_image_surface_get_width(image), 1),
                area.height / fmax(cairo_image_surface_get_height(image), 1));
    cairo_set_source_surface(pen, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(pen), CAIRO_FILTER_NEAREST);
    cairo_paint(pen);
    cairo_restore(pen);
    cairo_surface_destroy(image);
}

static const char *font_of(const canvas *sheet) {
    return sheet->style->font ? sheet->style->font : "DejaVu Sans";
}

static void set_font(canvas *sheet, text_style style) {
    cairo_select_font_face(sheet->pen, PRINTABLE(font_of(sheet)), CAIRO_FONT_SLANT_NORMAL,
                           style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(sheet->pen, style.size * sheet->font_size);
}

static double width_of(canvas *sheet, const char *line) {
    cairo_text_extents_t extents;
    cairo_text_extents(sheet->pen, line, &extents);
    return extents.x_advance;
}

double canvas_text_width(canvas *sheet, const char *text, text_style style) {
    char shown[MAX_TEXT_SIZE];
    set_font(sheet, style);
    return width_of(sheet, text_printable(shown, sizeof shown, text));
}

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* Copies as much of the start as fits, up to a space if there is one, and returns the rest. */
static const char *take_start(canvas *sheet, const char *text, double room, char line[LINE_SIZE]) {
    size_t size = strnlen(text, LINE_SIZE - 1) + 1;
    do {
        while (--size > 0 && continues_character(text[size]))
            continue;
        *(char *)mempcpy(line, text, size) = '\0';
    } while (size > 0 && width_of(sheet, line) > room);
    char *space = text[size] && text[size] != ' ' ? strrchr(line, ' ') : NULL;
    if (space && (size_t)(space - line) > size / 2)
        *space = '\0';
    text += strlen(line);
    return text + (*text == ' ');
}

/* Copies as much of the end as fits, since that is where a label has its unit. */
static void take_end(canvas *sheet, const char *text, double room, char line[LINE_SIZE]) {
    size_t size = strlen(text), most = LINE_SIZE - sizeof "...";
    for (size_t skipped = size > most ? size - most : 0; skipped <= size; skipped++) {
        if (continues_character(text[skipped]))
            continue;
        stpcpy(stpcpy(line, skipped ? "..." : ""), text + skipped);
        if (width_of(sheet, line) <= room)
            return;
    }
}

static bool lacks_glyph(canvas *sheet, const char *character) {
    cairo_glyph_t *glyphs = NULL;
    int count = 0;
    cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(sheet->pen), 0, 0, character, -1,
                                     &glyphs, &count, NULL, NULL, NULL);
    bool lacks = count > 0 && glyphs[0].index == 0;
    cairo_glyph_free(glyphs);
    return lacks;
}

/* Of the blocks from Hebrew to Arabic. */
static bool runs_leftward(const char *character) {
    uint32_t code;
    text_next(character, &code);
    return code >= 0x590 && code < 0x900;
}

/* One who cannot read a script would not see that it is set wrongly. */
static void report_flaws(canvas *sheet, const char *line) {
    while (*line && sheet->style->on_flaw) {
        char piece[PRINTABLE_PIECE_SIZE];
        line = text_printable_next(line, piece);
        const bool found[FLAW_COUNT] = {lacks_glyph(sheet, piece), runs_leftward(piece)};
        for (text_flaw flaw = 0; flaw < FLAW_COUNT; flaw++) {
            if (found[flaw] && !sheet->has_flaw[flaw])
                sheet->style->on_flaw(flaw, font_of(sheet), piece);
            sheet->has_flaw[flaw] |= found[flaw];
        }
    }
}

/* `down` is in font sizes from the point. */
static void show_line(canvas *sheet, const char *line, text_style style, double down) {
    report_flaws(sheet, line);
    cairo_move_to(sheet->pen, -style.anchor * width_of(sheet, line),
                  (0.365 + down) * style.size * sheet->font_size);
    cairo_show_text(sheet->pen, line);
}

text_style text_style_fitted(text_style style, double width) {
    if (!style.is_fitted && style.room > 0 && width > style.room)
        style.size *= fmax(0.99 * style.room / width, least_text);
    style.is_fitted = true;
    return style;
}

int canvas_columns(const canvas *sheet, text_style style) {
    return (int)(2 * style.room / (0.66 * least_text * style.size * sheet->font_size));
}

void canvas_text(canvas *sheet, double x, double y, const char *text, text_style style) {
    char shown[MAX_TEXT_SIZE], line[LINE_SIZE];
    style = text_style_fitted(style, canvas_text_width(sheet, text, style));
    set_font(sheet, style);
    text_printable(shown, sizeof shown, text);
    cairo_save(sheet->pen);
    canvas_colour(sheet, style.faint ? FAINT_INK : INK);
    cairo_translate(sheet->pen, x, y);
    if (style.upward)
        cairo_rotate(sheet->pen, -M_PI / 2);
    if (style.room > 0 && width_of(sheet, shown) > style.room) {
        const char *rest = take_start(sheet, shown, style.room, line);
        show_line(sheet, line, style, -0.55);
        take_end(sheet, rest, style.room, line);
        show_line(sheet, line, style, 0.55);
    } else {
        show_line(sheet, shown, style, 0);
    }
    cairo_new_path(sheet->pen);
    cairo_restore(sheet->pen);
}

#else

bool picture_available(failure *error) {
    return fail_feature(error, "plots", "libcairo2-dev");
}

#endif
