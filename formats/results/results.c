#include "formats/results/results.h"

#include <string.h>

const char *results_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double results_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static const char *copy_part(const char *name, char part[RESULTS_NAME_LIMIT]) {
    const size_t length = strcspn(name, "/");
    snprintf(part, RESULTS_NAME_LIMIT, "%.*s", (int)length, name);
    return name + length + (name[length] == '/');
}

results_name results_row_name(const json_t *row) {
    results_name name;
    copy_part(copy_part(copy_part(results_text(row, "name"), name.kernel), name.runner), name.size);
    return name;
}

/* The bounds keep every ratio of two figures finite. */
static bool is_figure(const json_t *value) {
    return json_number_value(value) > 1e-30 && json_number_value(value) < 1e30;
}

static bool is_text(const json_t *value) { return json_is_string(value) && *json_string_value(value); }

static bool is_digest(const json_t *value) {
    return json_string_length(value) == 16 && strspn(json_string_value(value), "0123456789abcdef") == 16;
}

static bool is_row_name(const json_t *value) {
    const char *slash = is_text(value) ? strchr(json_string_value(value), '/') : NULL;
    return slash && strchr(slash + 1, '/') && json_string_length(value) < RESULTS_NAME_LIMIT;
}

static bool is_nanoseconds(const json_t *value) {
    return is_text(value) && strcmp(json_string_value(value), "ns") == 0;
}

static bool is_share(const json_t *value) {
    return json_is_number(value) && json_number_value(value) >= 0 && json_number_value(value) <= 1;
}

static bool is_list_of(bool (*is_valid)(const json_t *value), const json_t *values) {
    for (size_t i = 0; i < json_array_size(values); i++) {
        if (!is_valid(json_array_get(values, i)))
            return false;
    }
    return json_is_array(values);
}

static bool are_figures(const json_t *list) { return json_array_size(list) && is_list_of(is_figure, list); }
static bool are_texts(const json_t *list) { return is_list_of(is_text, list); }

typedef struct field_rule {
    const char *key;
    bool (*is_valid)(const json_t *value);
    const char *expected;
    bool optional;
} field_rule;

static const char figure[] = "a positive number", text[] = "some text";
static const field_rule context_rules[] = {
    {"machine", is_text, text, false},
    {"fingerprint", is_digest, "16 hexadecimal digits", false},
    {"date", is_text, text, false},
    {"commit", is_text, text, false},
    {"warnings", are_texts, "a list of texts", true},
    {"input", is_digest, "16 hexadecimal digits", true},
    {0},
};
static const field_rule row_rules[] = {
    {"name", is_row_name, "kernel/tier/size", false},
    {"family", is_text, text, false},
    {"time_unit", is_nanoseconds, "\"ns\"", false},
    {"real_time", is_figure, figure, false},
    {"cpu_time", is_figure, figure, false},
    {"items_per_second", is_figure, figure, false},
    {"samples", are_figures, "a list of positive numbers", false},
    {"limit_share", is_figure, figure, true},
    {"limit_time", is_figure, figure, true},
    {"compute_time", is_figure, figure, true},
    {0},
};
static const field_rule tier_rules[] = {
    {"digest", is_digest, "16 hexadecimal digits", false}, {"speedup", is_figure, figure, false}, {0}};
static const field_rule peer_rules[] = {
    {"peer", is_text, text, false},
    {"versus", is_text, text, false},
    {"ratio", is_figure, figure, false},
    {"differing", is_share, "a number from 0 to 1", true},
    {0},
};

static bool check_fields(const json_t *object, const field_rule *rules, failure *why) {
    for (const field_rule *rule = rules; rule->key; rule++) {
        const json_t *value = json_object_get(object, rule->key);
        if (!value && !rule->optional)
            return failed(why, "\"%s\" is missing", rule->key);
        if (value && !rule->is_valid(value))
            return failed(why, "\"%s\" should be %s", rule->key, rule->expected);
    }
    return true;
}

static bool check_row(const json_t *row, json_t *names, failure *why) {
    if (!check_fields(row, row_rules, why) ||
        !check_fields(row, json_object_get(row, "peer") ? peer_rules : tier_rules, why))
        return false;
    if (json_object_get(names, results_text(row, "name")))
        return failed(why, "an earlier row has the same name");
    return json_object_set_new(names, results_text(row, "name"), json_true()) == 0 || failed_memory(why);
}

static bool check_rows(const json_t *rows, failure *why) {
    if (!json_is_array(rows))
        return failed(why, "damaged: the list \"benchmarks\" is missing");
    json_t *names = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        ok = check_row(row, names, why) ||
             failed_in(why, "damaged row %zu (%s)", i + 1, results_text(row, "name"));
    }
    json_decref(names);
    return ok;
}

static bool check_document(const json_t *results, failure *why) {
    const json_t *context = results_context(results);
    if (strcmp(results_text(context, "format"), RESULTS_FORMAT) != 0)
        return failed(why, "not a results file of 'quantkern bench'");
    const json_int_t version = json_integer_value(json_object_get(context, "format_version"));
    if (version < 1)
        return failed(why, "damaged: \"format_version\" should be a positive integer");
    if (version > RESULTS_VERSION)
        return failed(why, "format version %lld is newer than this release reads (%d)", (long long)version,
                      RESULTS_VERSION);
    if (!check_fields(context, context_rules, why))
        return failed_in(why, "damaged context");
    return check_rows(results_rows(results), why);
}

json_t *results_parse(const void *bytes, size_t size, failure *why) {
    json_t *results = json_parse(bytes, size, why);
    if (!results)
        failed_in(why, "damaged, or not a results file");
    if (!results || check_document(results, why))
        return results;
    json_decref(results);
    return NULL;
}

bool results_print(FILE *stream, const json_t *results) {
    const json_t *rows = results_rows(results);
    fputs("{\n\"context\": ", stream);
    int status = json_dumpf(results_context(results), stream, JSON_INDENT(1) | JSON_REAL_PRECISION(4));
    fputs(",\n\"benchmarks\": [", stream);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        fputs(i ? ",\n" : "\n", stream);
        status |= json_dumpf(json_array_get(rows, i), stream, JSON_COMPACT | JSON_REAL_PRECISION(4));
    }
    fputs("\n]\n}\n", stream);
    return status == 0 || ferror(stream);
}
