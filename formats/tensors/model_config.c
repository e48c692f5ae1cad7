#include "formats/tensors/model_config.h"

#include <stdlib.h>
#include <string.h>

#include "support/json.h"

#define MEMBER "quantization_config"
#define SPACE " \t\r\n"

/* Strings are hit too, but none that is read could hold these words. */
static void replace_by_zero(char *text, size_t size, const char *word) {
    const size_t length = strlen(word);
    for (char *at = text; (at = memmem(at, size - (size_t)(at - text), word, length)); at += length) {
        if (at == text || !strchr(" \t\r\n:,[-", at[-1]))
            continue;
        memset(at, ' ', length);
        *at = '0';
    }
}

/* Parses the value after any space and the mark at *at, and moves past it. */
static json_t *take_value(const char *json, size_t *at, char mark) {
    *at += strspn(json + *at, SPACE);
    if (json[*at] != mark)
        return NULL;
    json_error_t error;
    json_t *value = json_loads(json + *at + 1, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);
    *at += 1 + (size_t)error.position;
    return value;
}

/* Cuts the member from the text and from its copy `json`. That keeps every other byte however the file has
 * been formatted since. */
static void remove_member(model_config *config, char *json) {
    for (size_t at = strcspn(json, "{"), count = 0;; count++) {
        const size_t start = count ? at : at + 1;
        json_t *key = take_value(json, &at, count ? ',' : '{');
        json_t *value = json_is_string(key) ? take_value(json, &at, ':') : NULL;
        const bool found = json_is_object(value) && strcmp(json_string_value(key), MEMBER) == 0;
        const bool more = value != NULL;
        json_decref(key);
        json_decref(value);
        if (found) {
            at += count ? 0 : strspn(json + at, SPACE ",");
            memmove(config->text + start, config->text + at, config->size - at);
            memmove(json + start, json + at, config->size - at);
            config->size -= at - start;
        }
        if (found || !more)
            return;
    }
}

static bool parse_fields(model_config *config, bool of_our_codes, failure *why) {
    char *json = calloc(config->size + 1, 1);
    if (!json)
        return failed_memory(why);
    memcpy(json, config->text, config->size);
    replace_by_zero(json, config->size, "Infinity");
    replace_by_zero(json, config->size, "NaN");
    if (of_our_codes)
        remove_member(config, json);
    config->fields = json_parse(json, config->size, why);
    free(json);
    return config->fields && (json_is_object(config->fields) || failed(why, "not a JSON object"));
}

bool model_config_parse(model_config *config, const void *bytes, size_t size, bool of_our_codes,
                        failure *why) {
    *config = (model_config){0};
    if (size > MODEL_CONFIG_LIMIT)
        return failed(why, "it is over the limit of %d MB", MODEL_CONFIG_LIMIT / 1000000);
    *config = (model_config){.text = malloc(size + 1), .size = size};
    if (!config->text)
        return failed_memory(why);
    memcpy(config->text, bytes, size);
    if (parse_fields(config, of_our_codes, why))
        return true;
    model_config_free(config);
    return false;
}

/* Where the last member ends. */
static size_t end_of_members(const model_config *config) {
    size_t end = config->size - 1;
    while (config->text[end] != '}')
        end--;
    while (strchr(SPACE, config->text[end - 1]))
        end--;
    return end;
}

bool model_config_write(const model_config *config, const json_t *quantization, output_file *output,
                        failure *why) {
    /* transformers can use neither an empty config nor one in UTF-16. */
    if (!quantization || json_object_size(config->fields) == 0 || memchr(config->text, 0, config->size))
        return output_write(output, config->text, config->size, why);
    const size_t end = end_of_members(config);
    static const char key[] = ",\n  \"" MEMBER "\": ";
    return output_write(output, config->text, end, why) && output_write(output, key, strlen(key), why) &&
           (json_dumpf(quantization, output_stream(output), 0) == 0 || failed_memory(why)) &&
           output_write(output, config->text + end, config->size - end, why);
}

json_t *model_config_field(const model_config *config, const char *name) {
    json_t *field = json_object_get(config->fields, name);
    return field ? field : json_object_get(json_object_get(config->fields, "text_config"), name);
}

void model_config_free(model_config *config) {
    json_decref(config->fields);
    free(config->text);
    *config = (model_config){0};
}
