/* What a model's tensor is for and how it is laid out, as far as its name, its shape, its bias and the
 * model's config tell. What they do not tell, verdict.h finds by measuring. */
#ifndef QNT_MODELS_CHECKPOINT_ROLES_H
#define QNT_MODELS_CHECKPOINT_ROLES_H

#include "formats/tensors/checkpoint.h"

typedef enum tensor_role {
    ROLE_WEIGHT,
    ROLE_EDGE, /* an embedding or output layer: its error reaches every token, and no later layer evens it out
                */
    ROLE_ROUTER,
    ROLE_PARAMS, /* some other tool's scales or zero points */
    ROLE_NO_WEIGHT
} tensor_role;

typedef struct weight_axes {
    int32_t output, input;
    bool experts; /* axis 0 counts separate matrices */
} weight_axes;

typedef struct model_facts {
    const checkpoint *source;
    bool has_layers;                              /* some matrix has a numbered name, as in layers.3.weight */
    bool inputs_first, experts_have_inputs_first; /* the layers' matrices are [input, output] */
    size_t vocabulary, experts;                   /* 0 if unknown */
} model_facts;

model_facts survey_model(const checkpoint *source);

tensor_role role_of(const model_facts *model, const tensor_entry *entry);

/* Both are 0 for a rank under 2. */
weight_axes axes_of(const model_facts *model, const tensor_entry *entry);

#endif
