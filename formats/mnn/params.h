/* MNN's compression-parameter file, in either of its encodings. */
#ifndef QNT_FORMATS_MNN_PARAMS_H
#define QNT_FORMATS_MNN_PARAMS_H

#include "formats/mnn/compression.pb-c.h"
#include "support/failure.h"

typedef enum mnn_params_encoding { MNN_PARAMS_BINARY, MNN_PARAMS_JSON } mnn_params_encoding;

typedef struct mnn_params {
    Mnn__Pipeline *pipeline;
    const Mnn__Layer **layers; /* of all QUANTIZE algorithms, in order */
    size_t layer_count;
} mnn_params;

/* Call mnn_params_free after either of these, whatever the result. */
bool mnn_params_parse(mnn_params *params, const uint8_t *bytes, size_t size, mnn_params_encoding encoding,
                      failure *why);

/* Tells the encoding by the content. A failure names the path. */
bool mnn_params_read_file(mnn_params *params, const char *path, failure *why);

void mnn_params_free(mnn_params *params);

#endif
