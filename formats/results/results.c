#include "formats/results/results.h"

#include <string.h>

#include "formats/results/fields.h"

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

static bool is_digest(const json_t *value) {
    return json_string_length(value) == 16 && strspn(json_string_value(value), "0123456789abcdef") == 16;
}

static bool is_row_name(const json_t *value) {
    const char *slash = field_is_text(value) ? strchr(json_string_value(value), '/') : NULL;
    return slash && strchr(slash + 1, '/') && json_string_length(value) < RESULTS_NAME_LIMIT;
}

static bool is_nanoseconds(const json_t *value) {
    return field_is_text(value) && strcmp(json_string_value(value), "ns") == 0;
}

static bool is_share(const json_t *value) {
    return json_is_number(value) && json_number_value(value) >= 0 && json_number_value(value) <= 1;
}

static const char figure[] = "a positive number", text[] = "some text";
static const field_rule context_rules[] = {
    {"machine", field_is_text, text, false},
    {"fingerprint", is_digest, "16 hexadecimal digits", false},
    {"date", field_is_text, text, false},
    {"commit", field_is_text, text, false},
    {"warnings", field_is_texts, "a list of texts", true},
    {"input", is_digest, "16 hexadecimal digits", true},
    {0},
};
static const field_rule row_rules[] = {
    {"name", is_row_name, "kernel/tier/size", false},
    {"family", field_is_text, text, false},
    {"time_unit", is_nanoseconds, "\"ns\"", false},
    {"real_time", field_is_figure, figure, false},
    {"cpu_time", field_is_figure, figure, false},
    {"items_per_second", field_is_figure, figure, false},
    {"samples", field_is_figures, "a list of positive numbers", false},
    {"limit_share", field_is_figure, figure, true},
    {"limit_time", field_is_figure, figure, true},
    {"compute_time", field_is_figure, figure, true},
    {0},
};
static const field_rule tier_rules[] = {
    {"digest", is_digest, "16 hexadecimal digits", false}, {"speedup", field_is_figure, figure, false}, {0}};
static const field_rule peer_rules[] = {
    {"peer", field_is_text, text, false},
    {"versus", field_is_text, text, false},
    {"ratio", field_is_figure, figure, false},
    {"differing", is_share, "a number from 0 to 1", true},
    {0},
};

static bool check_row(const json_t *row, json_t *names, failure *why) {
    if (!fields_check(row, row_rules, why) ||
        !fields_check(row, json_object_get(row, "peer") ? peer_rules : tier_rules, why))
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
    if (!fields_check_version(context, RESULTS_VERSION, why))
        return false;
    if (!fields_check(context, context_rules, why))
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
    int status =
        json_dumpf(results_context(results), stream, JSON_INDENT(1) | JSON_REAL_PRECISION(RESULTS_DIGITS));
    if (results_card(results)) {
        fputs(",\n\"score\": ", stream);
        status |=
            json_dumpf(results_card(results), stream, JSON_INDENT(1) | JSON_REAL_PRECISION(RESULTS_DIGITS));
    }
    fputs(",\n\"benchmarks\": [", stream);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        fputs(i ? ",\n" : "\n", stream);
        status |=
            json_dumpf(json_array_get(rows, i), stream, JSON_COMPACT | JSON_REAL_PRECISION(RESULTS_DIGITS));
    }
    fputs("\n]\n}\n", stream);
    return status == 0 || ferror(stream);
}
