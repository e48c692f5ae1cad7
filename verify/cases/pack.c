#include "verify/inputs.h"

static void try_pack(trial *t, qnt_pack_fn *kernel, size_t in_bits, size_t out_bits) {
    const size_t in_bytes = qnt_divide_up(t->length * in_bits, 8);
    void *in = trial_input(t, "in", QNT_UINT8, in_bytes);
    input_bytes(t, in, in_bytes);
    kernel(in, trial_output(t, "out", QNT_UINT8, qnt_divide_up(t->length * out_bits, 8)), t->length);
}

#define DEFINE_PACK_CASES(bits)                                                              \
    void case_pack_##bits(trial *t) { try_pack(t, t->kernels->pack_##bits, 8, bits); }       \
    void case_unpack_i##bits(trial *t) { try_pack(t, t->kernels->unpack_i##bits, bits, 8); } \
    void case_unpack_u##bits(trial *t) { try_pack(t, t->kernels->unpack_u##bits, bits, 8); }
QNT_PACK_WIDTHS(DEFINE_PACK_CASES)
