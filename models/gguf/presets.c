#include "models/gguf/presets.h"

#include <stdlib.h>
#include <strings.h>

#include "formats/tensors/gguf.h"
#include "support/globs.h"

#define RULE(test, type) \
    { test, QNT_##type }
#define ALL(type) \
    { RULE(ANY_LAYER, type) }
#define BOTH_DOWNS(test, type) .down = {RULE(test, type)}, .falcon_down = {RULE(test, type)}

/* clang-format off */
const preset presets[] = {
    {"Q8_0", 7, .base = QNT_Q8_0},
    {"Q6_K", 18, .base = QNT_Q6_K},
    {"Q5_1", 9, .base = QNT_Q5_1},
    {"Q5_0", 8, QNT_Q5_0, BOTH_DOWNS(FIRST_EIGHTH_IF_IMATRIX, Q5_1)},
    {"Q5_K_M", 17, QNT_Q5_K, .value = {RULE(FAVOURED, Q6_K)}, BOTH_DOWNS(FAVOURED, Q6_K)},
    {"Q5_K_S", 16, .base = QNT_Q5_K},
    {"Q4_1", 3, .base = QNT_Q4_1},
    {"Q4_0", 2, QNT_Q4_0, BOTH_DOWNS(FIRST_EIGHTH_IF_IMATRIX, Q4_1)},
    {"Q4_K_M", 15, QNT_Q4_K, .value = {RULE(FAVOURED, Q6_K)}, .down = {RULE(FAVOURED, Q6_K)},
     .falcon_down = {RULE(FIRST_SIXTEENTH, Q6_K), RULE(FAVOURED, Q5_K)}, .out_of_8_experts = ALL(Q5_K)},
    {"Q4_K_S", 14, QNT_Q4_K, .value = {RULE(FIRST_FOUR, Q5_K)}, .down = {RULE(FIRST_EIGHTH, Q5_K)},
     .out_of_8_experts = ALL(Q5_K)},
    {"IQ4_NL", 25, QNT_IQ4_NL, .value = {RULE(IF_GROUPED_QUERIES, Q5_K)},
     BOTH_DOWNS(FIRST_EIGHTH_UNLESS_IMATRIX, Q5_K), .out_of_8_experts = ALL(Q5_K)},
    {"IQ4_XS", 30, QNT_IQ4_XS, .value = {RULE(IF_GROUPED_QUERIES, Q5_K)},
     BOTH_DOWNS(FIRST_EIGHTH_UNLESS_IMATRIX, Q5_K), .out_of_8_experts = ALL(Q5_K)},
    {"Q3_K_L", 13, QNT_Q3_K, .value = ALL(Q5_K), .down = ALL(Q5_K), .falcon_down = ALL(Q4_K), .out = ALL(Q5_K),
     .falcon_out = ALL(Q4_K)},
    {"Q3_K_M", 12, QNT_Q3_K, .value = {RULE(FIRST_TWO, Q5_K), RULE(ANY_LAYER, Q4_K)},
     .down = {RULE(FIRST_SIXTEENTH, Q5_K), RULE(ANY_LAYER, Q4_K)},
     .falcon_down = {RULE(FIRST_SIXTEENTH, Q5_K), RULE(FAVOURED, Q4_K)}, .out = ALL(Q4_K),
     .out_of_8_experts = ALL(Q5_K)},
    {"Q3_K_S", 11, QNT_Q3_K, .out_of_8_experts = ALL(Q5_K)},
    {"Q2_K", 10, QNT_Q2_K, .value = {RULE(IF_GROUPED_QUERIES, Q4_K), RULE(ANY_LAYER, Q3_K)},
     BOTH_DOWNS(ANY_LAYER, Q3_K), .out = ALL(Q3_K), .out_of_8_experts = ALL(Q5_K)},
    {0},
};
/* clang-format on */

const preset *preset_named(const char *name) {
    char medium[16];
    snprintf(medium, sizeof medium, "%.8s_M", name); /* Q4_K means Q4_K_M */
    for (const preset *row = presets; row->name; row++) {
        char number[16];
        snprintf(number, sizeof number, "%u", row->file_type);
        if (strcasecmp(name, row->name) == 0 || strcasecmp(medium, row->name) == 0 ||
            strcmp(name, number) == 0)
            return row;
    }
    return NULL;
}

static bool is_value(const char *name) {
    return strstr(name, "attn_qkv.weight") || strstr(name, "attn_kv_b.weight") ||
           strstr(name, "attn_v.weight");
}

static uint64_t count_of(const json_t *metadata, const char *architecture, const char *key,
                         uint64_t otherwise) {
    char name[256];
    snprintf(name, sizeof name, "%s.%s", architecture, key);
    return gguf_get_count(metadata, name, otherwise);
}

/* Models that llama.cpp knows to have about 70 billion weights, and few of them in the values. */
static bool is_70b(const char *architecture, uint64_t layers, bool shares_heads) {
    if (strcmp(architecture, "llama") == 0 || strcmp(architecture, "llama-embed") == 0)
        return layers == 80 && shares_heads;
    if (strcmp(architecture, "qwen2") == 0 || strcmp(architecture, "deci") == 0 ||
        strcmp(architecture, "olmo") == 0)
        return layers == 80;
    return layers == 68 && strcmp(architecture, "jais2") == 0;
}

bool type_chooser_start(type_chooser *chooser, const preset *chosen, const checkpoint *model,
                        bool has_imatrix, failure *why) {
    const json_t *metadata = model->shards[0]->metadata;
    const text_span stated = gguf_get_text(metadata, "general.architecture");
    char architecture[128];
    snprintf(architecture, sizeof architecture, "%.*s", (int)stated.size, stated.text ? stated.text : "");
    const uint64_t heads = count_of(metadata, architecture, "attention.head_count", 0);
    const uint64_t key_heads = count_of(metadata, architecture, "attention.head_count_kv", heads);
    *chooser = (type_chooser){
        .preset = chosen,
        .has_imatrix = has_imatrix,
        .has_output = checkpoint_find(model, "", 0, "output.weight") != NULL,
        .grouped_queries = key_heads > 0 && heads / key_heads >= 4,
        .is_falcon = strcmp(architecture, "falcon") == 0,
        .layers = count_of(metadata, architecture, "block_count", 0),
        .experts = count_of(metadata, architecture, "expert_count", 0),
    };
    chooser->is_70b = is_70b(architecture, chooser->layers, heads != key_heads);
    for (size_t shard = 0; shard < model->shard_count; shard++)
        for (size_t i = 0; i < model->shards[shard]->count; i++)
            chooser->value_count += is_value(model->shards[shard]->entries[i].name);
    return chooser->layers > 0 ||
           failed(why, "it has no general.architecture with a block_count, so it is no model that a preset "
                       "knows; --pure gives every matrix one type");
}

static bool applies(const type_chooser *chooser, layer_test test, uint64_t i, uint64_t n) {
    switch (test) {
    case ANY_LAYER: return true;
    case IF_GROUPED_QUERIES: return chooser->grouped_queries;
    case FIRST_TWO: return i < 2;
    case FIRST_FOUR: return i < 4;
    case FIRST_SIXTEENTH: return i < n / 16;
    case FIRST_EIGHTH: return i < n / 8;
    case FIRST_EIGHTH_IF_IMATRIX: return i < n / 8 && chooser->has_imatrix;
    case FIRST_EIGHTH_UNLESS_IMATRIX: return i < n / 8 && !chooser->has_imatrix;
    case FAVOURED: return i < n / 8 || i >= 7 * n / 8 || (i - n / 8) % 3 == 2;
    default: return false;
    }
}

/* For the i-th of a role's n tensors. */
static qnt_type by_rules(const type_chooser *chooser, const type_rule rules[2], uint64_t i, uint64_t n) {
    return applies(chooser, rules[0].test, i, n)   ? rules[0].type
           : applies(chooser, rules[1].test, i, n) ? rules[1].type
                                                   : chooser->preset->base;
}

static qnt_type type_of_value(type_chooser *chooser) {
    const qnt_type type =
        by_rules(chooser, chooser->preset->value, chooser->values_seen++, chooser->value_count);
    if (chooser->experts == 8)
        return QNT_Q8_0;
    return chooser->is_70b && (type == QNT_Q3_K || type == QNT_Q4_K) ? QNT_Q5_K : type;
}

/* A layer of experts may have several such tensors, so there the name gives the place. */
static bool type_of_down(type_chooser *chooser, const char *name, qnt_type *type, failure *why) {
    const uint64_t place = chooser->experts > 1 ? (uint64_t)layer_number(name) : chooser->downs_seen++;
    *type = by_rules(chooser, chooser->is_falcon ? chooser->preset->falcon_down : chooser->preset->down,
                     place, chooser->layers);
    return chooser->experts <= 1 || place < chooser->layers ||
           failed(why, "its name gives none of the model's layers");
}

bool choose_type(type_chooser *chooser, const tensor_entry *entry, qnt_type *type, failure *why) {
    const preset *chosen = chooser->preset;
    const char *name = entry->name;
    *type = chosen->base;
    if (is_head(chooser, name)) {
        const bool fits = entry->shape.dims[entry->shape.rank - 1] % qnt_type_describe(QNT_Q6_K)->block == 0;
        *type = fits && chosen->base != QNT_Q8_0 && !chooser->is_falcon ? QNT_Q6_K : QNT_Q8_0;
    } else if (is_value(name)) {
        *type = type_of_value(chooser);
    } else if (strstr(name, "attn_k.weight")) {
        *type = chooser->experts == 8 ? QNT_Q8_0 : chosen->base;
    } else if (strstr(name, "attn_output.weight")) {
        const type_rule *unless_falcon = chooser->experts == 8 ? chosen->out_of_8_experts : chosen->out;
        *type = by_rules(chooser, chooser->is_falcon ? chosen->falcon_out : unless_falcon, 0, 0);
    } else if (strstr(name, "ffn_down")) {
        return type_of_down(chooser, name, type, why);
    }
    return true;
}

bool may_be_quantized(const tensor_entry *entry) {
    static const char *spared[] = {
        "position_embd.weight",
        "token_types.weight",
        "*_norm.weight*",
        "*ffn_gate_inp.weight*",
        "*altup*",
        "*laurel*",
        "*per_layer_model_proj*",
        "*ssm_conv1d*",
        "*shortconv.conv.weight*",
        "*attn_rel_b.weight*",
        "*.position_embd*",
        "*sam.pos_embd*",
        "*sam.neck.*",
        "*sam.net_*",
        "*.rel_pos*",
        "*.patch_embd*",
        "*.patch_merger*",
        "*time_mix_first.weight*",
        "*time_mix_[wva][012].weight*",
        "*time_mix_g[12].weight*",
        "*time_mix_decay_w[12].weight*",
        "*time_mix_lerp_fused.weight*",
    };
    const tensor_shape *shape = &entry->shape;
    return shape->rank >= 2 && entry->count > shape->dims[shape->rank - 1] &&
           (glob_matches("*weight", entry->name) || strlen(entry->name) == 5) &&
           !globs_match(&(string_list){spared, sizeof spared / sizeof *spared}, entry->name);
}

bool is_token_embedding(const char *name) {
    return strcmp(name, "token_embd.weight") == 0 || strcmp(name, "per_layer_token_embd.weight") == 0;
}

bool is_head(const type_chooser *chooser, const char *name) {
    return chooser->has_output ? strcmp(name, "output.weight") == 0 : is_token_embedding(name);
}

long layer_number(const char *name) {
    return glob_matches("blk.[0-9]*", name) ? strtol(name + strlen("blk."), NULL, 10) : -1;
}

qnt_type type_for_row(qnt_type type, size_t row) {
    static const qnt_type stand_ins[][2] = {{QNT_Q2_K, QNT_Q4_0}, {QNT_Q3_K, QNT_Q4_0},
                                            {QNT_Q4_K, QNT_Q5_0}, {QNT_Q5_K, QNT_Q5_1},
                                            {QNT_Q6_K, QNT_Q8_0}, {QNT_IQ4_XS, QNT_IQ4_NL}};
    for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins; i++)
        if (type == stand_ins[i][0] && row % qnt_type_describe(type)->block != 0)
            return row % qnt_type_describe(stand_ins[i][1])->block == 0 ? stand_ins[i][1] : QNT_FLOAT16;
    return type;
}
