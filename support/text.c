#include "support/text.h"

#include <stdlib.h>
#include <string.h>

size_t utf8_decode(const char *text, size_t size, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        *character = bytes[0];
        return 1;
    }
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return 0;
    const size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (length > size)
        return 0;
    uint32_t value = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *character = value;
    return length;
}

size_t utf8_encode(uint32_t character, char *text) {
    static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = 1U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        text[i] = (char)(0x80 | (character & 0x3F));
    text[0] = (char)(lead[length] | character);
    return length;
}

bool utf8_is_valid(const char *text, size_t size) {
    uint32_t character;
    for (size_t at = 0; at < size;) {
        const size_t length = utf8_decode(text + at, size - at, &character);
        if (length == 0)
            return false;
        at += length;
    }
    return true;
}

char *utf8_repaired(const char *text) {
    const size_t size = strlen(text);
    char *copy = malloc(3 * size + 1);
    if (!copy)
        return NULL;
    char *end = copy;
    for (size_t at = 0; at < size;) {
        uint32_t character = 0xFFFD;
        const size_t length = utf8_decode(text + at, size - at, &character);
        end += utf8_encode(character, end);
        at += length ? length : 1;
    }
    *end = '\0';
    return copy;
}

static bool steers_terminal(uint32_t c) {
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || c == 0x200E || c == 0x200F ||
           (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

/* wcwidth would need the locale, which also changes how numbers are read. This covers the common scripts. */
static size_t columns_of(uint32_t c) {
    if (c >= 0x300 && c <= 0x36F)
        return 0;
    const bool wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF00 && c <= 0xFF60) || c >= 0x1F300;
    return wide ? 2 : 1;
}

/* Returns the columns; without a stream it only counts them. */
static size_t show(FILE *stream, const char *text) {
    const size_t size = strlen(text);
    size_t columns = 0;
    size_t unwritten = 0;
    for (size_t at = 0; at < size;) {
        uint32_t character = (unsigned char)text[at];
        if (character >= ' ' && character <= '~') {
            columns++;
            at++;
            continue;
        }
        const size_t length = utf8_decode(text + at, size - at, &character);
        if (length > 0 && !steers_terminal(character)) {
            columns += columns_of(character);
            at += length;
            continue;
        }
        if (stream) {
            fwrite(text + unwritten, 1, at - unwritten, stream);
            fprintf(stream, length > 1 ? "\\u%04x" : "\\x%02x", (unsigned)character);
        }
        columns += length > 1 ? 6 : 4;
        at += length ? length : 1;
        unwritten = at;
    }
    if (stream)
        fputs(text + unwritten, stream);
    return columns;
}

void text_print(FILE *stream, const char *text) { show(stream, text); }

void text_print_markdown(FILE *stream, const char *text) {
    for (size_t plain = 0; *text; text += plain) {
        plain = strcspn(text, "\\`*_[]<>|&~!$@#:");
        char *part = plain ? strndup(text, plain) : NULL;
        if (part)
            text_print(stream, part);
        free(part);
        if (!plain) {
            const bool in_prose = text[0] == ':' && text[1] == ' ';
            fprintf(stream, "%s%c%s", in_prose ? "" : "\\", *text, strchr("@#", *text) ? "&zwj;" : "");
            plain = 1;
        }
    }
}

size_t text_width(const char *text) { return show(NULL, text); }

size_text format_size(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024; unit++)
        value /= 1024;
    size_text size;
    snprintf(size.text, sizeof size.text, "%.*f %s", unit > 0, value, units[unit]);
    return size;
}
