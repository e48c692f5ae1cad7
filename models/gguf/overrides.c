#include "models/gguf/overrides.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool type_choice_parse(type_choice *choice, const char *name, failure *why) {
    static const char *const floats[][2] = {{"f32", "float32"}, {"f16", "float16"}, {"bf16", "bfloat16"}};
    for (size_t i = 0; i < sizeof floats / sizeof *floats; i++)
        name = strcasecmp(name, floats[i][0]) == 0 ? floats[i][1] : name;
    if (qnt_type_from_name(name, &choice->type) == QNT_OK) {
        const qnt_type_kind kind = qnt_type_describe(choice->type)->kind;
        choice->given =
            kind == QNT_KIND_SELF_SCALED || (kind == QNT_KIND_REAL && choice->type != QNT_FLOAT64);
        if (choice->given)
            return true;
    }
    failed(why, "expected one of: f32 f16 bf16");
    for (qnt_type type = 0; qnt_type_describe(type); type++)
        if (qnt_type_describe(type)->kind == QNT_KIND_SELF_SCALED)
            failed(why, "%s %s", why->message, qnt_type_describe(type)->name);
    return false;
}

/* Patterns written for llama-quantize are ECMAScript's, and often have \d and (?:, which POSIX's lack. */
static char *as_posix(const char *pattern, size_t length) {
    char *posix = malloc(3 * length + 1);
    char *to = posix;
    bool in_set = false;
    for (size_t i = 0; posix && i < length; i++) {
        if (pattern[i] == '\\' && pattern[i + 1] == 'd') {
            to = stpcpy(to, in_set ? "0-9" : "[0-9]");
            i++;
            continue;
        }
        *to++ = pattern[i];
        if (pattern[i] == '\\' && i + 1 < length)
            *to++ = pattern[++i];
        else if (!in_set && strncmp(pattern + i, "(?:", 3) == 0)
            i += 2;
        else if (pattern[i] == '[' || pattern[i] == ']')
            in_set = pattern[i] == '[';
    }
    if (posix)
        *to = '\0';
    return posix;
}

static bool compile(regex_t *regex, const char *pattern, size_t length, failure *why) {
    char *posix = as_posix(pattern, length);
    if (!posix)
        return failed_memory(why);
    const int error = regcomp(regex, posix, REG_EXTENDED | REG_ICASE | REG_NOSUB);
    free(posix);
    if (error != 0)
        regerror(error, regex, why->message, sizeof why->message);
    return error == 0 || failed_in(why, "not a regular expression that is supported");
}

bool type_patterns_add(type_pattern **list, const char *text, failure *why) {
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text)
        return failed(why, "expected REGEX=TYPE");
    type_pattern *pattern = calloc(1, sizeof *pattern);
    if (!pattern)
        return failed_memory(why);
    pattern->text = text;
    if (!type_choice_parse(&pattern->choice, equals + 1, why) ||
        !compile(&pattern->regex, text, (size_t)(equals - text), why)) {
        free(pattern);
        return false;
    }
    while (*list)
        list = &(*list)->next;
    *list = pattern;
    return true;
}

bool type_pattern_matches(const type_pattern *pattern, const char *name) {
    return regexec(&pattern->regex, name, 0, NULL, 0) == 0;
}

void type_patterns_free(type_pattern *list) {
    for (type_pattern *next; list; list = next) {
        next = list->next;
        regfree(&list->regex);
        free(list);
    }
}
