/* The kernels behind each type. A new code type is a row here. */
#ifndef QNT_QUANT_AFFINE_CODECS_H
#define QNT_QUANT_AFFINE_CODECS_H

#include "dispatch/dispatch.h"
#include "kernels/affine.h"

/* A kernel's place in any tier's table, or 0 for none. */
typedef uint16_t qnt_slot;
#define QNT_SLOT(name) ((qnt_slot)(QNT_INCLUDES(name) * offsetof(qnt_kernels, name)))

#define QNT_DEFINE_SLOT_READER(name, type)                                                 \
    static inline type *name(const qnt_kernels *kernels, qnt_slot slot) {                  \
        return slot ? *(type *const *)(const void *)((const char *)kernels + slot) : NULL; \
    }
QNT_DEFINE_SLOT_READER(qnt_tile_kernel, qnt_tile_fn)
QNT_DEFINE_SLOT_READER(qnt_convert_kernel, qnt_convert_fn)
QNT_DEFINE_SLOT_READER(qnt_minmax_kernel, qnt_minmax_fn)
QNT_DEFINE_SLOT_READER(qnt_count_kernel, qnt_count_fn)
QNT_DEFINE_SLOT_READER(qnt_self_scaled_kernel, qnt_self_scaled_fn)
QNT_DEFINE_SLOT_READER(qnt_weighted_kernel, qnt_weighted_fn)

enum { QNT_REAL_TYPES = 4, QNT_LAYOUTS = 2 };

/* A real type's place in the arrays below, or QNT_REAL_TYPES for any other type. */
static inline size_t qnt_real_index(qnt_type type) {
    switch (type) {
    case QNT_FLOAT32: return 0;
    case QNT_FLOAT16: return 1;
    case QNT_BFLOAT16: return 2;
    case QNT_FLOAT64: return 3;
    default: return QNT_REAL_TYPES;
    }
}

static inline bool qnt_is_real(qnt_type type) { return qnt_real_index(type) < QNT_REAL_TYPES; }

typedef struct qnt_real_codec {
    qnt_slot to_f32, from_f32;
    qnt_slot minmax[QNT_LAYOUTS], count_nonfinite;
} qnt_real_codec;

/* Float32 must have kernels. Another real type without its own is converted on the way. */
typedef struct qnt_codec {
    qnt_slot quantize[QNT_REAL_TYPES][QNT_LAYOUTS], dequantize[QNT_REAL_TYPES][QNT_LAYOUTS];
    qnt_slot fake_quantize[QNT_LAYOUTS];         /* of float32; without it, the two above run in turn */
    qnt_slot pack, unpack;                       /* for codes under 8 bits, which the others see as bytes */
    qnt_slot quantize_blocks, dequantize_blocks; /* of float32, if short rows have faster kernels */
    qnt_slot encode, decode;                     /* of float32: all that a self-scaled type has */
} qnt_codec;

const qnt_real_codec *qnt_real_codec_of(qnt_type real);

/* 0 if a self-scaled type has no use for importance weights. */
qnt_slot qnt_weighted_slot_of(qnt_type code);

/* NULL if the type is not one of codes. */
const qnt_codec *qnt_codec_of(qnt_type code);

#endif
