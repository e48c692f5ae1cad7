/* Users' text, made safe to show. It may hold control characters and bytes that are not UTF-8. */
#ifndef QNT_SUPPORT_TEXT_H
#define QNT_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* The length of the well-formed UTF-8 character at `text`, or 0. `size` is at least 1. */
size_t utf8_decode(const char *text, size_t size, uint32_t *character);

/* Writes up to 4 bytes and returns how many. */
size_t utf8_encode(uint32_t character, char *text);

bool utf8_is_valid(const char *text, size_t size);

/* A copy to free, with U+FFFD for each byte that is not UTF-8; NULL without memory. */
char *utf8_repaired(const char *text);

/* Prints on one line: controls, direction overrides and stray bytes become \xNN or \uNNNN. */
void text_print(FILE *stream, const char *text);

/* The same, with what Markdown would take for markup, a mention or a link escaped. */
void text_print_markdown(FILE *stream, const char *text);

/* The terminal columns that text_print takes. */
size_t text_width(const char *text);

/* A size for people, such as "512 B" or "1.5 MiB". Use it as format_size(n).text. */
typedef struct size_text {
    char text[16];
} size_text;
size_text format_size(uint64_t bytes);

#endif
