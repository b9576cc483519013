/* What the readers refuse, so that no input can make them take much memory or time. */
#ifndef IO_READ_BOUNDS_H
#define IO_READ_BOUNDS_H

enum {
    MAX_FILE_COLUMNS = 65536,
    MAX_NAME_SIZE = 1024,       /* bytes in the name of a field or dataset, with its parents' */
    MAX_NESTING = 16,           /* of fields within fields, and groups within groups */
    MAX_ROW_SIZE = 16 << 20,    /* bytes in a row of text, or in an element of an array */
    MAX_LABEL_SIZE = 4096,      /* bytes in a value of a column of text */
    MAX_LABELS = 1 << 24,       /* different values there */
    MAX_LABELS_SIZE = 1 << 30,  /* bytes in all of those */
    MAX_EXPRESSION_SIZE = 4096, /* bytes */
    MAX_EXPRESSION_DEPTH = 64,  /* of brackets and choices within each other */
    MAX_DEFINITIONS = 256
};

#endif
