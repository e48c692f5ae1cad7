#include "support/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { PLACE_SIZE = 512 };

static void format_shortened(char *text, size_t size, const char *format, va_list arguments) {
    if ((size_t)vsnprintf(text, size, format, arguments) >= size)
        memcpy(text + size - sizeof "...", "...", sizeof "...");
}

bool failed(failure *why, const char *format, ...) {
    failure fresh; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    format_shortened(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *why = fresh;
    return false;
}

bool failed_errno(failure *why, const char *format, ...) {
    const int cause = errno;
    char place[PLACE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_shortened(place, sizeof place, format, arguments);
    va_end(arguments);
    return failed(why, "%s: %s", place, strerror(cause));
}

bool failed_in(failure *why, const char *format, ...) {
    char place[PLACE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_shortened(place, sizeof place, format, arguments);
    va_end(arguments);
    return failed(why, "%s: %s", place, why->message);
}

bool failed_memory(failure *why) { return failed(why, "out of memory"); }

bool status_ok(qnt_status status, failure *why) {
    return status == QNT_OK || failed(why, "%s", qnt_status_string(status));
}
