#include "verify/catalog.h"
#include "verify/inputs.h"

static unsigned bitstream_width(trial *t) {
    const unsigned bits = (unsigned)trial_between(t, 1, 8);
    trial_mention(t, "bits", bits);
    return bits;
}

static uint8_t bitstream_offset(trial *t) {
    const uint8_t offset = trial_one_in(t, 4) ? 0 : (uint8_t)trial_below(t, 256);
    trial_mention(t, "offset", offset);
    return offset;
}

void case_bitstream_pack(trial *t) {
    const size_t n = t->length;
    const unsigned bits = bitstream_width(t);
    uint8_t *fields = trial_input(t, "fields", QNT_UINT8, n);
    uint8_t *stream = trial_output(t, "stream", QNT_UINT8, qnt_bitstream_size(n, bits));
    input_codes(t, fields, n, QNT_UINT8);
    t->kernels->bitstream_pack(fields, stream, n, bits, bitstream_offset(t));
}

void case_bitstream_unpack(trial *t) {
    const size_t n = t->length;
    const unsigned bits = bitstream_width(t);
    const size_t size = qnt_bitstream_size(n, bits);
    uint8_t *stream = trial_input(t, "stream", QNT_UINT8, size);
    uint8_t *fields = trial_output(t, "fields", QNT_UINT8, n);
    input_bytes(t, stream, size);
    t->kernels->bitstream_unpack(stream, fields, n, bits, bitstream_offset(t));
}

/* Random bytes nearly always reach 255, so these stay under a ceiling, but for one. */
void case_bitstream_max(trial *t) {
    const size_t n = t->length;
    const uint8_t offset = bitstream_offset(t);
    const int32_t ceiling = trial_between(t, 1, 255);
    uint8_t *x = trial_input(t, "x", QNT_UINT8, n);
    for (size_t i = 0; i < n; i++)
        x[i] = (uint8_t)(trial_below(t, (uint64_t)ceiling) - offset);
    if (n > 0) {
        const size_t place = trial_one_in(t, 3) ? n - 1 : trial_below(t, n);
        x[place] = (uint8_t)(trial_between(t, ceiling, 255) - offset);
    }
    trial_result(t, "largest", t->kernels->bitstream_max(x, n, offset));
}
