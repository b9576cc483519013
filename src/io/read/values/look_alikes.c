#include "io/read/values/look_alikes.h"

#include <utf8proc.h>

enum {
    MOST_LABELS = 10000,
    SHOWN_SIZE = 100
};

static bool find_folded(label_set *folded, const char *text, size_t size, uint32_t *code) {
    utf8proc_uint8_t *plain = NULL;
    utf8proc_ssize_t plain_size =
        utf8proc_map((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)size, &plain,
                     UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    bool ok = plain_size > 0
                  ? labels_find(folded, (char *)plain, (size_t)plain_size, code, &(failure){0})
                  : labels_find(folded, text, size, code, &(failure){0});
    free(plain);
    return ok;
}

static int shown_size(const label_set *labels, uint32_t code) {
    size_t size = labels_size(labels, code);
    return size < SHOWN_SIZE ? (int)size : SHOWN_SIZE;
}

bool look_alikes_describe(const label_set *labels, const char *column, failure *warning) {
    label_set folded = {0};
    bool found = false;
    /* Until a pair is found, the two sets give the same codes. */
    for (uint32_t code = 0, first; !found && labels->count <= MOST_LABELS && code < labels->count;
         code++) {
        if (!find_folded(&folded, labels_text(labels, code), labels_size(labels, code), &first))
            break;
        found = first != code;
        if (found)
            failure_set(warning, STATUS_DONE,
                        "column '%s' has '%.*s' and '%.*s', which count as two texts; they differ "
                        "only in case or in the form of their characters",
                        column, shown_size(labels, first), labels_text(labels, first),
                        shown_size(labels, code), labels_text(labels, code));
    }
    labels_free(&folded);
    return found;
}
