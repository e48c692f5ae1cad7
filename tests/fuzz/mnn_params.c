/* A compression-parameter file in either encoding. */
#include <stdlib.h>

#include "formats/mnn/params.h"

/* What is built from JSON must be a whole message to protobuf-c too. */
static void check_as_binary(const mnn_params *params) {
    uint8_t *packed = malloc(mnn__pipeline__get_packed_size(params->pipeline));
    const size_t size = mnn__pipeline__pack(params->pipeline, packed);
    mnn_params again;
    failure why;
    if (!mnn_params_parse(&again, packed, size, MNN_PARAMS_BINARY, &why) ||
        again.layer_count != params->layer_count)
        abort();
    mnn_params_free(&again);
    free(packed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    mnn_params params;
    failure why;
    mnn_params_parse(&params, data, size, MNN_PARAMS_BINARY, &why);
    mnn_params_free(&params);
    if (mnn_params_parse(&params, data, size, MNN_PARAMS_JSON, &why))
        check_as_binary(&params);
    mnn_params_free(&params);
    return 0;
}
