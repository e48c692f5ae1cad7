/* The parsers of option values. */
#include "cli/common/options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "quantkern/tensor.h"
#include "support/globs.h"
#include "support/pool.h"

/* The strto* functions skip leading space and stop quietly at whatever they cannot use. */
static bool used_whole(const char *text, const char *end) {
    return end != text && *end == '\0' && !isspace((unsigned char)text[0]);
}

bool parse_flag(const char *text, void *target, failure *why) {
    (void)text;
    (void)why;
    *(bool *)target = true;
    return true;
}

bool parse_text(const char *text, void *target, failure *why) {
    *(const char **)target = text;
    return text[0] != '\0' || failed(why, "the value is empty");
}

bool parse_list(const char *text, void *target, failure *why) {
    return string_list_add(target, text) || failed_memory(why);
}

bool parse_integer_between(const char *text, int64_t min, int64_t max, int64_t *value, failure *why) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (used_whole(text, end) && errno == 0 && *value >= min && *value <= max)
        return true;
    if (max == PTRDIFF_MAX)
        return failed(why, "expected a whole number, %" PRId64 " or more", min);
    return failed(why, "expected a whole number from %" PRId64 " to %" PRId64, min, max);
}

bool parse_uint64(const char *text, void *target, failure *why) {
    char *end;
    errno = 0;
    *(uint64_t *)target = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    return (used_whole(text, end) && errno == 0 && text[0] != '-') ||
           failed(why, "expected a whole number from 0 to %" PRIu64, UINT64_MAX);
}

static bool parse_size_up_to(const char *text, int64_t max, size_t *size, failure *why) {
    int64_t value;
    if (!parse_integer_between(text, 1, max, &value, why))
        return false;
    *size = (size_t)value;
    return true;
}

bool parse_count(const char *text, void *target, failure *why) {
    return parse_size_up_to(text, PTRDIFF_MAX, target, why);
}

bool parse_threads(const char *text, void *target, failure *why) {
    return parse_size_up_to(text, POOL_MAX_WORKERS, target, why);
}

bool parse_double(const char *text, void *target, failure *why) {
    char *end;
    const double value = strtod(text, &end);
    *(double *)target = value;
    return (used_whole(text, end) && isfinite(value)) || failed(why, "expected a finite number");
}

option_text list_types(const char *before, bool real) {
    option_text list;
    size_t length = (size_t)snprintf(list.text, sizeof list.text, "%s", before);
    for (qnt_type type = 0; qnt_type_describe(type) && length < sizeof list.text; type++)
        if ((qnt_type_describe(type)->kind == QNT_KIND_REAL) == real)
            length += (size_t)snprintf(list.text + length, sizeof list.text - length, " %s",
                                       qnt_type_describe(type)->name);
    return list;
}

bool parse_type_of_kind(const char *text, bool real, qnt_type *type, failure *why) {
    return (qnt_type_from_name(text, type) == QNT_OK &&
            (qnt_type_describe(*type)->kind == QNT_KIND_REAL) == real) ||
           failed(why, "%s", list_types("expected one of:", real).text);
}

bool parse_choice(const char *text, void *target, failure *why) {
    cli_choice *choice = target;
    for (size_t i = 0; choice->names[i]; i++) {
        if (strcmp(text, choice->names[i]) == 0) {
            choice->index = (int)i;
            return true;
        }
        failed(why, "%s %s", i == 0 ? "expected one of:" : why->message, choice->names[i]);
    }
    return false;
}
