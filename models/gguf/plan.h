/* Plans the file that llama-quantize would write: each tensor's type, their order, and the metadata. */
#ifndef QNT_MODELS_GGUF_PLAN_H
#define QNT_MODELS_GGUF_PLAN_H

#include "formats/imatrix.h"
#include "models/checkpoint/conversion.h"
#include "models/gguf/overrides.h"
#include "models/gguf/presets.h"

/* Start it zeroed. */
typedef struct gguf_settings {
    const preset *preset;
    bool pure, leave_output, allow_requantize;
    type_choice output_type, embedding_type;
    type_pattern *patterns;
    const char *imatrix_path;

    imatrix importance; /* read by plan_gguf */
} gguf_settings;

bool plan_gguf(conversion *work, gguf_settings *settings, failure *why);

void gguf_settings_free(gguf_settings *settings);

#endif
