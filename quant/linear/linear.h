/* A linear layer, and the steps that build one. */
#ifndef QNT_QUANT_LINEAR_LINEAR_H
#define QNT_QUANT_LINEAR_LINEAR_H

#include "dispatch/dispatch.h"
#include "quant/checks.h"
#include "quantkern/linear.h"

struct qnt_linear {
    qnt_linear_matrix matrix;
    qnt_linear_plan plan;
    size_t n, k;
    bool allocated;
};

/* create.c: qnt_linear_size and qnt_linear_create for any table of kernels. NULL stands for those in use. */
qnt_status qnt_measure_linear(const qnt_kernels *kernels, const qnt_linear_spec *spec, size_t *bytes);
qnt_status qnt_build_linear(const qnt_kernels *kernels, const qnt_linear_spec *spec, void *memory,
                            size_t bytes, const qnt_threads *threads, qnt_linear **linear);

/* Of real weights that became blocks: the greatest magnitude, and the greatest error under a tiny scale. */
typedef struct qnt_linear_loss {
    float magnitude, error;
} qnt_linear_loss;

/* source.c: the form that holds a type of codes, or false; and the packing of one output's weights. */
bool qnt_linear_form_of(qnt_type type, qnt_linear_form *form);
qnt_status qnt_pack_linear_column(const qnt_linear *linear, const qnt_linear_spec *spec, size_t column,
                                  qnt_linear_loss *loss);

static inline bool qnt_is_real_type(qnt_type type) {
    const qnt_type_info *info = qnt_type_describe(type);
    return info && info->kind == QNT_KIND_REAL;
}

static inline qnt_type qnt_linear_code_type(const qnt_linear_spec *spec) {
    return qnt_is_real_type(spec->weight_type) ? spec->quantize_to : spec->weight_type;
}

#endif
