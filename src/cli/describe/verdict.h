/* From what the first pass has found in a column to its type, its counts and what is wrong. */
#ifndef CLI_DESCRIBE_VERDICT_H
#define CLI_DESCRIBE_VERDICT_H

#include "cli/describe/findings.h"

/* For all the processes, once each has the findings of all. It finishes the texts. */
bool verdict_reach(const findings *found, text_counts *texts, const selected_column *source,
                   const survey_setting *setting, column_description *column, failure *error);

#endif
