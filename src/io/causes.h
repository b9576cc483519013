/* What went wrong, where an option of the command would mend it. The layers below the command know
 * no option's name: they give one of these, and cli/options/remedies.c has the words for each. A
 * comment says what the cause's argument is, if it has one. */
#ifndef IO_CAUSES_H
#define IO_CAUSES_H

typedef enum cause_code {
    CAUSE_NONE = 0,
    CAUSE_OUT_OF_MEMORY,

    /* Options that do not suit the file */
    CAUSE_NOT_RAW,
    CAUSE_MAY_BE_RAW,
    CAUSE_NO_DATASETS,      /* the file's name */
    CAUSE_NO_LINES_TO_SKIP, /* the file's name */
    CAUSE_NO_HEADER_ROW,    /* the file's name */
    CAUSE_NO_ARRAY_TO_FLATTEN,
    CAUSE_NO_WHOLE_ARRAY,

    /* Text tables */
    CAUSE_AMBIGUOUS_DELIMITER,
    CAUSE_AMBIGUOUS_HEADER,
    CAUSE_AMBIGUOUS_COMMA,
    CAUSE_AMBIGUOUS_POINT,
    CAUSE_DECIMAL_COMMA,
    CAUSE_DECIMAL_POINT,
    CAUSE_BAD_ROW,
    CAUSE_MAY_BE_TITLE, /* the line's number */
    CAUSE_MAY_BE_MISREAD,
    CAUSE_MAY_MARK_ABSENCE, /* the cell */
    CAUSE_DOTS_MAY_GROUP,
    CAUSE_HEADER_ASSUMED,
    CAUSE_EMPTY_SO_FAR,
    CAUSE_HEADER_REPEATED,

    /* What a column holds */
    CAUSE_MAY_BE_TEXT,      /* the column's name */
    CAUSE_MAY_MEAN_TEXT,    /* likewise */
    CAUSE_MAY_BE_TIMES,     /* likewise */
    CAUSE_AXIS_NEEDS_NAME,  /* likewise */
    CAUSE_MAY_MEAN_SECONDS, /* likewise */
    CAUSE_DIGITS_LOST,      /* likewise */
    CAUSE_PARTLY_NUMERIC,   /* a cell of text */
    CAUSE_TIME_NEEDS_FORMAT,
    CAUSE_FORMAT_MAY_BE_WRONG,
    CAUSE_TIME_FORMAT_UNUSED, /* the format */
    CAUSE_DECLARED_IN_VAIN,

    /* Arrays */
    CAUSE_ARRAY_IS_NO_TABLE,
    CAUSE_MAY_MEAN_FLAT_ARRAY,
    CAUSE_MAY_MEAN_ONE_ARRAY,
    CAUSE_MAY_MEAN_WHOLE_ARRAY,
    CAUSE_SEVERAL_ARRAYS, /* their names */
    CAUSE_TOO_MANY_ARRAYS,
    CAUSE_GROUPS_TOO_DEEP,
    CAUSE_ARRAY_HAS_FIELDS,
    CAUSE_UNEQUAL_LENGTHS,
    CAUSE_UNEQUAL_ORDERS,
    CAUSE_PARTIAL_RAW_ROW,
    CAUSE_RAW_ROW_TOO_WIDE,

    /* Columns and cuts */
    CAUSE_NO_DEFAULT_COLUMNS, /* ", since ...", or nothing */
    CAUSE_WORTH_DESCRIBING,
    CAUSE_OTHER_COLUMNS,   /* their names */
    CAUSE_NUMERIC_COLUMNS, /* their names */
    CAUSE_MAY_MEAN_EXPRESSION,
    CAUSE_MAY_MEAN_SEVERAL,
    CAUSE_GROUPS_NEED_AXES,
    CAUSE_EMPTY_COLUMN_NAME,
    CAUSE_TOO_MANY_COORDINATES,
    CAUSE_IN_CUT,
    CAUSE_IN_DEFINITION,

    /* Saved results, writers and plots */
    CAUSE_NOT_A_SAVED_RESULT,

    CAUSE_COUNT
} cause_code;

#endif
