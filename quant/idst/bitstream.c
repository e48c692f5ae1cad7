#include "dispatch/dispatch.h"
#include "quant/checks.h"
#include "quantkern/idst.h"

static qnt_status bitstream_begin(const uint8_t *fields, const uint8_t *stream, size_t n, int32_t bits,
                                  const qnt_kernels **kernels) {
    QNT_REQUIRE(n == 0 || (fields && stream), QNT_ERROR_NULL);
    QNT_REQUIRE(bits >= 1 && bits <= 8, QNT_ERROR_OPTION);
    return qnt_active_kernels(kernels);
}

qnt_status qnt_bitstream_pack(const uint8_t *fields, uint8_t *stream, size_t n, int32_t bits) {
    const qnt_kernels *kernels;
    QNT_TRY(bitstream_begin(fields, stream, n, bits, &kernels));
    QNT_REQUIRE(bits == 8 || kernels->bitstream_max(fields, n, 0) >> bits == 0, QNT_ERROR_CODE);
    kernels->bitstream_pack(fields, stream, n, (unsigned)bits, 0);
    return QNT_OK;
}

qnt_status qnt_bitstream_unpack(const uint8_t *stream, uint8_t *fields, size_t n, int32_t bits) {
    const qnt_kernels *kernels;
    QNT_TRY(bitstream_begin(fields, stream, n, bits, &kernels));
    kernels->bitstream_unpack(stream, fields, n, (unsigned)bits, 0);
    return QNT_OK;
}
