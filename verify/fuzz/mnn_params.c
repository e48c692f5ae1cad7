/* A compression-parameter file in either encoding. */
#include <stdlib.h>

#include "formats/mnn/params.h"

/* What is accepted must also be a whole message to protobuf-c, whichever way it was built. */
static void parse(const uint8_t *data, size_t size, mnn_params_encoding encoding) {
    mnn_params params;
    failure why;
    if (mnn_params_parse(&params, data, size, encoding, &why)) {
        uint8_t *packed = malloc(mnn__pipeline__get_packed_size(params.pipeline));
        mnn_params again;
        if (!mnn_params_parse(&again, packed, mnn__pipeline__pack(params.pipeline, packed), MNN_PARAMS_BINARY,
                              &why) ||
            again.layer_count != params.layer_count)
            abort();
        mnn_params_free(&again);
        free(packed);
    }
    mnn_params_free(&params);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    parse(data, size, MNN_PARAMS_BINARY);
    parse(data, size, MNN_PARAMS_JSON);
    return 0;
}
