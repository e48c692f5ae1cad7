/* llama-quantize's presets: which type each tensor of a model gets. */
#ifndef QNT_MODELS_GGUF_PRESETS_H
#define QNT_MODELS_GGUF_PRESETS_H

#include "formats/tensors/checkpoint.h"

typedef enum layer_test {
    NO_LAYER,
    ANY_LAYER,
    IF_GROUPED_QUERIES,
    FIRST_TWO,
    FIRST_FOUR,
    FIRST_SIXTEENTH,
    FIRST_EIGHTH,
    FIRST_EIGHTH_IF_IMATRIX,
    FIRST_EIGHTH_UNLESS_IMATRIX,
    FAVOURED /* the first and last eighth, and every third between */
} layer_test;

/* Of a role's two, the first that applies decides. Without one, a tensor has the preset's base type. */
typedef struct type_rule {
    layer_test test;
    qnt_type type;
} type_rule;

typedef struct preset {
    const char *name;
    uint32_t file_type;
    qnt_type base;
    type_rule value[2], down[2], falcon_down[2], out[2], out_of_8_experts[2], falcon_out[2];
} preset;

/* The last has no name. */
extern const preset presets[];

/* By its name in any letter case, or its file type. NULL if there is none. */
const preset *preset_named(const char *name);

typedef struct type_chooser {
    const preset *preset;
    bool has_imatrix, has_output, grouped_queries, is_falcon, is_70b;
    uint64_t layers, experts, value_count;
    uint64_t values_seen, downs_seen;
} type_chooser;

bool type_chooser_start(type_chooser *chooser, const preset *chosen, const checkpoint *model,
                        bool has_imatrix, failure *why);

/* Some types go by how many tensors of a role came before, so this wants each tensor once, in order. */
bool choose_type(type_chooser *chooser, const tensor_entry *entry, qnt_type *type, failure *why);

/* False for the vectors and small matrices that llama.cpp needs as they are. */
bool may_be_quantized(const tensor_entry *entry);

bool is_token_embedding(const char *name);

/* Whether it is the output layer, or an embedding that serves as one. */
bool is_head(const type_chooser *chooser, const char *name);

/* The N of a name that starts with "blk.N.", or -1. */
long layer_number(const char *name);

/* What takes the place of a type with blocks of 256 for rows that those do not divide; else the type. */
qnt_type type_for_row(qnt_type type, size_t row);

#endif
