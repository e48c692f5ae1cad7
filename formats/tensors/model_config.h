/* The config.json that lies beside a model's weights. */
#ifndef QNT_FORMATS_TENSORS_MODEL_CONFIG_H
#define QNT_FORMATS_TENSORS_MODEL_CONFIG_H

#include <jansson.h>

#include "support/output.h"

#define MODEL_CONFIG_NAME "config.json"
#define MODEL_CONFIG_LIMIT 100000000

/* All zeros stands for no config. */
typedef struct model_config {
    json_t *fields;
    char *text; /* without what model_config_write may have added to it */
    size_t size;
} model_config;

/* Infinity and NaN, which Python writes though JSON lacks them, read as 0. Beside codes that we wrote, the
 * quantization_config is ours too, and is left out. */
bool model_config_parse(model_config *config, const void *bytes, size_t size, bool of_our_codes,
                        failure *why);

/* The text as it came, and a last member, quantization_config, unless that is NULL. */
bool model_config_write(const model_config *config, const json_t *quantization, output_file *output,
                        failure *why);

/* A field of the model or of its language part; NULL if neither has it. */
json_t *model_config_field(const model_config *config, const char *name);

void model_config_free(model_config *config);

#endif
