#include "plot/terminal.h"

#include "io/printable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static int choose_size(int reported, const char *name, int usual, int least, int most) {
    long size = reported > 0 ? reported : strtol(setting(name), NULL, 10);
    return size <= 0 ? usual : size < least ? least : size > most ? most : (int)size;
}

static bool locale_is_utf8(void) {
    const char *name = *setting("LC_ALL")     ? setting("LC_ALL")
                       : *setting("LC_CTYPE") ? setting("LC_CTYPE")
                                              : setting("LANG");
    return strcasestr(name, "utf-8") || strcasestr(name, "utf8");
}

terminal terminal_of(FILE *stream) {
    struct winsize window = {0};
    bool attached = ioctl(fileno(stream), TIOCGWINSZ, &window) == 0;
    const char *depth = setting("COLORTERM");
    return (terminal){
        .stream = stream,
        .columns = choose_size(window.ws_col, "COLUMNS", 80, 30, MAX_TERMINAL_COLUMNS),
        .rows = choose_size(window.ws_row, "LINES", 24, 12, MAX_TERMINAL_ROWS),
        .unicode = locale_is_utf8(),
        .colour = attached && !*setting("NO_COLOR") && strcmp(setting("TERM"), "dumb") != 0,
        .true_colour = strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0};
}

void terminal_line(const terminal *screen, const char *text, int indent, double anchor) {
    char shown[2 * MAX_TERMINAL_COLUMNS];
    int room = screen->columns - 1 - indent;
    text_printable_within(shown, sizeof shown, text, room);
    int blanks = indent + (int)(anchor * (room - text_columns(shown)));
    fprintf(screen->stream, "%*s%s\n", blanks > 0 ? blanks : 0, "", shown);
}

/* The six levels of the 256-colour cube are 0, 95, 135, 175, 215 and 255. */
static unsigned cube_level(unsigned level) {
    return level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40;
}

void terminal_colour(const terminal *screen, uint32_t colour, bool background) {
    unsigned red = colour >> 16, green = colour >> 8 & 0xFF, blue = colour & 0xFF;
    int layer = background ? 48 : 38;
    if (screen->colour && screen->true_colour)
        fprintf(screen->stream, "\033[%d;2;%u;%u;%um", layer, red, green, blue);
    else if (screen->colour)
        fprintf(screen->stream, "\033[%d;5;%um", layer,
                16 + 36 * cube_level(red) + 6 * cube_level(green) + cube_level(blue));
}

void terminal_plain(const terminal *screen) {
    if (screen->colour)
        fputs("\033[0m", screen->stream);
}
