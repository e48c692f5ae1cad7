#include "models/checkpoint/roles.h"

#include <ctype.h>
#include <string.h>

/* No convolution's kernel is this wide, or if one is, it does well enough when taken for a row. */
enum { SHORTEST_EXPERT_ROW = 32 };

/* A name in lower case as "^.a.b.weight$", so that a part to look for can be tied to a dot or an end. */
typedef struct plain_name {
    char text[256];
} plain_name;

static plain_name plain(const char *name) {
    plain_name result = {"^."};
    const size_t room = sizeof result.text - sizeof "^.$";
    char *at = result.text + 2;
    for (name += strlen(name) > room ? strlen(name) - room : 0; *name; name++)
        *at++ = (char)(*name == '/' ? '.' : tolower((unsigned char)*name));
    *at = '$';
    return result;
}

/* `parts` ends with NULL. */
static bool holds_any(const char *text, const char *const *parts) {
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts != NULL;
}

#define HOLDS_ANY(text, ...) holds_any(text, (const char *const[]){__VA_ARGS__, NULL})

static tensor_role role_by_name(const char *name) {
    if (HOLDS_ANY(name, "scale$", "scales$", "scale_inv$", "scale_2$", ".scale_weight$", "zeros$",
                  "zero_point$", "zero_points$", ".biases$", "absmax$", "quant_map$", ".scb$"))
        return ROLE_PARAMS;
    if (HOLDS_ANY(name, "mask$", "masks$", "bias$", "_table$", "_index$", ".cos$", ".sin$", "attention_bias.",
                  "alibi", "_cached$", "_cache$", "freq$", "freqs", "mel_filters$", "position_ids$",
                  "norm.weight$", ".running_", ".a_log$", "_token$", "_tokens$", "anchors$", "anchor_grid$",
                  ".pe$", "gamma$", "beta$", "weight_g$", "original0$"))
        return ROLE_NO_WEIGHT;
    if (HOLDS_ANY(name, ".gate$", ".gate.weight$", ".gate.wg.", "router.", "router$", ".router_",
                  ".gating.weight$", ".w_gate$", "gate_inp.", "expert_gate."))
        return ROLE_ROUTER;
    if (HOLDS_ANY(name, "embed", "embd", "_emb.", "_emb$", ".emb.", ".wte.", ".wpe.", "^.shared.", "lm_head",
                  "^.head.", "^.output.", "classifier."))
        return ROLE_EDGE;
    return ROLE_WEIGHT;
}

static bool is_in_layer(const char *name) {
    for (const char *at = name + 1; *at; at++)
        if (isdigit((unsigned char)*at) && strchr("._", at[-1]) && at[strspn(at, "0123456789")] == '.')
            return true;
    return false;
}

/* The axis that has as many entries as the bias, or -1 if there is no bias or it fits both. */
static int axis_of_bias(const checkpoint *source, const tensor_entry *entry) {
    const size_t length = strlen(entry->name);
    const size_t stem = length - strlen("weight");
    if (entry->shape.rank < 2 || length < strlen("weight") || strcmp(entry->name + stem, "weight") != 0)
        return -1;
    const tensor_entry *bias = checkpoint_find(source, entry->name, stem, "bias");
    const size_t *dims = entry->shape.dims;
    if (!bias || bias->shape.rank != 1 || dims[0] == dims[1])
        return -1;
    return bias->count == dims[0] ? 0 : bias->count == dims[1] ? 1 : -1;
}

static size_t first_count(const model_config *config, const char *const *names) {
    while (*names && json_integer_value(model_config_field(config, *names)) <= 0)
        names++;
    return *names ? (size_t)json_integer_value(model_config_field(config, *names)) : 0;
}

model_facts survey_model(const checkpoint *source) {
    const model_config *config = &source->config;
    model_facts model = {
        .source = source,
        .vocabulary = first_count(config, (const char *const[]){"vocab_size", NULL}),
        .experts = first_count(
            config, (const char *const[]){"num_experts", "num_local_experts", "n_routed_experts", NULL}),
    };
    size_t votes[2] = {0};
    for (size_t shard = 0; shard < source->shard_count; shard++) {
        const tensor_file *file = source->shards[shard];
        for (const tensor_entry *entry = file->entries; entry < file->entries + file->count; entry++) {
            if (entry->shape.rank < 2 || !is_in_layer(plain(entry->name).text))
                continue;
            model.has_layers = true;
            const int axis = entry->shape.rank == 2 ? axis_of_bias(source, entry) : -1;
            if (axis >= 0)
                votes[axis]++;
        }
    }
    const char *stated = json_string_value(model_config_field(config, "model_type"));
    const plain_name type = plain(stated ? stated : "");
    model.inputs_first = votes[1] > votes[0] || HOLDS_ANY(type.text, "^.gpt2$", "^.gpt-sw3$", "^.openai-gpt$",
                                                          "^.imagegpt$", "^.decision_transformer$");
    model.experts_have_inputs_first = HOLDS_ANY(type.text, "^.gpt_oss$", "^.llama4", "^.aria");
    return model;
}

tensor_role role_of(const model_facts *model, const tensor_entry *entry) {
    const plain_name name = plain(entry->name);
    const tensor_role role = role_by_name(name.text);
    if (role != ROLE_WEIGHT || entry->shape.rank != 2)
        return role;
    const size_t rows = entry->shape.dims[0];
    if (rows == model->experts && !strstr(name.text, "experts."))
        return ROLE_ROUTER;
    const bool at_an_end = model->has_layers ? !is_in_layer(name.text) : rows == model->vocabulary;
    return at_an_end ? ROLE_EDGE : ROLE_WEIGHT;
}

weight_axes axes_of(const model_facts *model, const tensor_entry *entry) {
    const int32_t rank = (int32_t)entry->shape.rank;
    if (rank < 2)
        return (weight_axes){0};
    const plain_name name = plain(entry->name);
    const bool is_kernel = HOLDS_ANY(name.text, ".kernel$", ".kernel:0$"); /* as Flax and Keras have it */
    if (rank == 3 &&
        (strstr(name.text, "expert") || (!is_kernel && entry->shape.dims[2] >= SHORTEST_EXPERT_ROW))) {
        const bool inputs_first =
            is_kernel || (model->experts_have_inputs_first && strstr(name.text, "expert"));
        return inputs_first ? (weight_axes){2, 1, true} : (weight_axes){1, 2, true};
    }
    if (is_kernel)
        return (weight_axes){rank - 1, rank - 2, false};
    int axis = axis_of_bias(model->source, entry);
    if (axis < 0)
        axis = rank == 2 && model->inputs_first && role_of(model, entry) == ROLE_WEIGHT;
    return (weight_axes){axis, 1 - axis, false};
}
