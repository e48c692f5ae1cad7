#include "formats/mnn/params.h"

#include <stdlib.h>

#include "formats/mnn/protobuf_json.h"
#include "support/input.h"
#include "support/json.h"

static bool check_names(Mnn__Activation *const *entries, size_t count, const char *field, failure *why) {
    for (size_t i = 0; i < count; i++)
        if (!entries[i]->name)
            return failed(why, "%s[%zu]: 'name' is missing", field, i);
    return true;
}

static bool check_layer(const Mnn__Layer *layer, failure *why) {
    for (size_t i = 0; i < layer->n_weight; i++)
        if (!layer->weight[i]->name)
            return failed(why, "weight[%zu]: 'name' is missing", i);
    if (layer->wino_params && !layer->wino_params->has_version)
        return failed(why, "wino_params: 'version' is missing");
    return check_names(layer->input, layer->n_input, "input", why) &&
           check_names(layer->output, layer->n_output, "output", why);
}

static size_t count_layers(const Mnn__Algorithm *algorithm) {
    return algorithm->quant_params ? algorithm->quant_params->n_layer : 0;
}

static bool gather_layers(mnn_params *params, failure *why) {
    const Mnn__Pipeline *pipeline = params->pipeline;
    if (!pipeline->version)
        return failed(why, "not an MNN parameter file: 'version' is missing");
    size_t most = 1;
    for (size_t a = 0; a < pipeline->n_algo; a++)
        most += count_layers(pipeline->algo[a]);
    params->layers = (const Mnn__Layer **)calloc(most, sizeof(const Mnn__Layer *));
    if (!params->layers)
        return failed_memory(why);
    for (size_t a = 0; a < pipeline->n_algo; a++) {
        const Mnn__Algorithm *algorithm = pipeline->algo[a];
        for (size_t i = 0; i < count_layers(algorithm); i++) {
            const Mnn__Layer *layer = algorithm->quant_params->layer[i];
            if (!check_layer(layer, why))
                return failed_in(why, "algo[%zu]: quant_params: layer[%zu]", a, i);
            if (algorithm->type == MNN__ALGORITHM__TYPE__QUANTIZE)
                params->layers[params->layer_count++] = layer;
        }
    }
    return true;
}

static Mnn__Pipeline *parse_json(const uint8_t *bytes, size_t size, failure *why) {
    json_t *root = json_parse(bytes, size, why);
    ProtobufCMessage *message = root ? protobuf_from_json(&mnn__pipeline__descriptor, root, why) : NULL;
    json_decref(root);
    return (Mnn__Pipeline *)message;
}

static Mnn__Pipeline *parse_binary(const uint8_t *bytes, size_t size, failure *why) {
    Mnn__Pipeline *pipeline = size <= INT32_MAX ? mnn__pipeline__unpack(NULL, size, bytes) : NULL;
    if (!pipeline)
        failed(why, "not an MNN parameter file: it is not JSON, and as Protocol Buffers it is truncated or "
                    "damaged");
    return pipeline;
}

bool mnn_params_parse(mnn_params *params, const uint8_t *bytes, size_t size, mnn_params_encoding encoding,
                      failure *why) {
    *params = (mnn_params){0};
    if (size == 0)
        return failed(why, "the file is empty");
    params->pipeline = (encoding == MNN_PARAMS_JSON ? parse_json : parse_binary)(bytes, size, why);
    return params->pipeline && gather_layers(params, why);
}

/* A first byte cannot tell: binary files start with a newline, and its length byte may be a brace. But the
 * tag of each `algo` is a control character, which JSON in ASCII or any UTF lacks near its start. */
static mnn_params_encoding guess_encoding(const uint8_t *bytes, size_t size) {
    const size_t enough = 256;
    const uint8_t algo_tag = 2 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    if (size >= 2 && ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] == 0xFE && bytes[1] == 0xFF)))
        return MNN_PARAMS_JSON;
    for (size_t i = 0; i < size && i < enough; i++)
        if (bytes[i] == algo_tag || (bytes[i] > 0 && bytes[i] < '\t'))
            return MNN_PARAMS_BINARY;
    return MNN_PARAMS_JSON;
}

bool mnn_params_read_file(mnn_params *params, const char *path, failure *why) {
    input_file file;
    *params = (mnn_params){0};
    if (!input_open(&file, path, why))
        return false;
    const bool ok =
        mnn_params_parse(params, file.bytes, file.size, guess_encoding(file.bytes, file.size), why);
    input_close(&file);
    return ok || failed_in(why, "%s", path);
}

void mnn_params_free(mnn_params *params) {
    mnn__pipeline__free_unpacked(params->pipeline, NULL);
    free((void *)params->layers);
    *params = (mnn_params){0};
}
