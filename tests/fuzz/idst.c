/* The first byte gives the layout, and the rest is an IDST buffer. Whatever decodes must survive a round
 * trip. */
#include <stdlib.h>
#include <string.h>

#include "quantkern/idst.h"

enum { MOST_CODES = 1 << 16 };

static void round_trip(const int8_t *q, size_t n, const qnt_idst_options *options) {
    qnt_idst_layout layout;
    if (qnt_idst_measure(q, 1, n, options, &layout) != QNT_OK)
        abort();
    uint8_t *buffer = malloc(layout.size);
    int8_t *back = malloc(n + 1);
    const qnt_status status = qnt_idst_encode(q, 1, n, options, buffer, layout.size, &layout);
    if (status != QNT_ERROR_CODE &&
        (status != QNT_OK || qnt_idst_decode(buffer, &layout, back, n) != QNT_OK || memcmp(q, back, n) != 0))
        abort();
    free(buffer);
    free(back);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    const qnt_idst_layout layout = {
        .size = size - 1, .form = data[0] & 1 ? QNT_IDST_SPARSE : QNT_IDST_DENSE, .shape_int32 = data[0] & 2};
    size_t rank;
    size_t dims[QNT_IDST_MAX_RANK];
    size_t n;
    if (qnt_idst_shape(data + 1, &layout, &rank, dims, &n) != QNT_OK || n > MOST_CODES)
        return 0;
    int8_t *q = malloc(n ? n : 1);
    if (q && qnt_idst_decode(data + 1, &layout, q, n) == QNT_OK)
        round_trip(q, n, &(qnt_idst_options){.bits = data[0] >> 2 & 7, .form = (data[0] >> 5) % 3});
    free(q);
    return 0;
}
