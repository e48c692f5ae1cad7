#include "formats/results/fields.h"

bool fields_check(const json_t *object, const field_rule *rules, failure *why) {
    for (const field_rule *rule = rules; rule->key; rule++) {
        const json_t *value = json_object_get(object, rule->key);
        if (!value && !rule->optional)
            return failed(why, "\"%s\" is missing", rule->key);
        if (value && !rule->is_valid(value))
            return failed(why, "\"%s\" should be %s", rule->key, rule->expected);
    }
    return true;
}

bool fields_check_version(const json_t *object, int newest, failure *why) {
    const json_int_t version = json_integer_value(json_object_get(object, "format_version"));
    if (version < 1)
        return failed(why, "damaged: \"format_version\" should be a positive integer");
    return version <= newest || failed(why, "format version %lld is newer than this release reads (%d)",
                                       (long long)version, newest);
}

static bool is_list_of(field_test *is_valid, const json_t *values) {
    for (size_t i = 0; i < json_array_size(values); i++) {
        if (!is_valid(json_array_get(values, i)))
            return false;
    }
    return json_is_array(values);
}

bool field_is_figure(const json_t *value) {
    return json_number_value(value) > 1e-30 && json_number_value(value) < 1e30;
}

bool field_is_figures(const json_t *value) {
    return json_array_size(value) && is_list_of(field_is_figure, value);
}

bool field_is_text(const json_t *value) { return json_is_string(value) && *json_string_value(value); }

bool field_is_texts(const json_t *value) { return is_list_of(field_is_text, value); }
