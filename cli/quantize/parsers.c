#include "cli/quantize/parsers.h"

#include <stdlib.h>
#include <string.h>

#include "formats/calibration/names.h"
#include "models/checkpoint/settings.h"
#include "models/gguf/overrides.h"

bool parse_code_scheme(const char *text, void *target, failure *why) {
    quantize_settings *settings = target;
    cli_choice choice = {calibration_scheme_names, 0};
    settings->has_scheme = parse_choice(text, &choice, why);
    settings->encoding.scheme = (qnt_scheme)choice.index;
    return settings->has_scheme;
}

bool parse_ties(const char *text, void *target, failure *why) {
    static const char *const names[] = {[QNT_TIES_EVEN] = "even", [QNT_TIES_AWAY] = "away", NULL};
    cli_choice choice = {names, 0};
    const bool ok = parse_choice(text, &choice, why);
    ((quantize_settings *)target)->encoding.ties = (qnt_ties)choice.index;
    return ok;
}

bool parse_axis_rule(const char *text, void *target, failure *why) {
    quantize_settings *settings = target;
    const char *equals = strrchr(text, '=');
    int64_t axis;
    if (!parse_integer_between(equals ? equals + 1 : text, -QNT_MAX_RANK, QNT_MAX_RANK - 1, &axis, why))
        return failed(why, "%s, alone or as GLOB=N", why->message);
    axis_rule *rules = realloc(settings->axis_rules, (settings->axis_rule_count + 1) * sizeof *rules);
    if (!rules)
        return failed_memory(why);
    settings->axis_rules = rules;
    char *glob = equals ? strndup(text, (size_t)(equals - text)) : NULL;
    rules[settings->axis_rule_count++] = (axis_rule){glob, (int32_t)axis};
    return glob || !equals || failed_memory(why);
}

bool parse_ggml_type(const char *text, void *target, failure *why) {
    return type_choice_parse(target, text, why);
}

bool parse_type_pattern(const char *text, void *target, failure *why) {
    return type_patterns_add(target, text, why);
}

option_text list_presets(const char *before) {
    option_text list;
    size_t length = (size_t)snprintf(list.text, sizeof list.text, "%s", before);
    for (const preset *row = presets; row->name && length < sizeof list.text; row++)
        length += (size_t)snprintf(list.text + length, sizeof list.text - length, " %s", row->name);
    return list;
}
