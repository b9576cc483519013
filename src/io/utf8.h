#ifndef IO_UTF8_H
#define IO_UTF8_H

#include <stddef.h>
#include <stdint.h>

/* The length of the character that starts `text`, or 0 if those bytes are not valid UTF-8. */
size_t utf8_decode(const char *text, size_t size, uint32_t *character);

/* Writes up to four bytes, and returns how many. */
size_t utf8_encode(uint32_t character, char *text);

#endif
