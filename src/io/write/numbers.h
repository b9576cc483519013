/* Numbers as text. */
#ifndef IO_WRITE_NUMBERS_H
#define IO_WRITE_NUMBERS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NUMBER_TEXT_SIZE 32

/* Each writes a terminated string of under NUMBER_TEXT_SIZE bytes, and returns its length. */

/* With as few digits as read back to the same bits: "60", "0.1", "1e-300", "-inf", "nan". */
size_t format_double(char *out, double value);
size_t format_count(char *out, uint64_t value);
size_t format_integer(char *out, int64_t value);

/* With commas between the thousands, for people. */
size_t format_grouped(char *out, uint64_t value);

#ifdef __cplusplus
}
#endif

#endif
