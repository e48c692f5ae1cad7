#include "python/native/screen.h"

#include <float.h>

enum { LONGEST_BLOCK = 256 };

/* Far enough under the type's end that no rounding carries a value past it. */
static double safe_magnitude(qnt_type type) { return (type == QNT_FLOAT16 ? 65504.0 : FLT_MAX) / 4; }

static bool scales_are_ordinary(qnt_type real, const qnt_type_info *info, const float *scales, size_t count) {
    float least = scales[0], most = scales[0];
    if (count > 1 && qnt_minmax_f32(scales, count, &least, &most) != QNT_OK)
        return false;
    if (most * ((double)info->max - info->min) > safe_magnitude(real))
        return false;
    /* A range of zeros gets the scale 1, and one that is too small gets FLT_MIN. Any other fits its group. */
    for (size_t i = 0; i < count; i++)
        if (scales[i] != 1 && scales[i] > FLT_MIN)
            return true;
    return false;
}

static bool some_block_is_not_zero(const qnt_encoding *encoding, const char *codes, size_t n) {
    const qnt_type_info *info = qnt_type_describe(encoding->type);
    float values[LONGEST_BLOCK];
    for (size_t done = 0; info->block <= LONGEST_BLOCK && done < n; done += info->block) {
        const qnt_tensor block = {
            codes + done / info->block * info->block_bytes, encoding->type, 1, {info->block}};
        if (qnt_dequantize(&block, encoding, NULL, NULL, 0, QNT_FLOAT32, values, NULL) != QNT_OK)
            return false;
        for (size_t i = 0; i < info->block; i++)
            if (values[i] != 0)
                return true;
    }
    return false;
}

bool surely_survives(const qnt_tensor *x, const qnt_encoding *encoding, const float *scales, size_t count,
                     const void *codes) {
    const qnt_type_info *info = qnt_type_describe(encoding->type);
    if (info->kind != QNT_KIND_SELF_SCALED)
        return scales_are_ordinary(x->type, info, scales, count);
    /* A float16 scale keeps a block far inside every other real type. */
    float min = 0, max = 0;
    if (x->type == QNT_FLOAT16 && qnt_minmax(x, NULL, &min, &max, 1, NULL) != QNT_OK)
        return false;
    size_t n = 0;
    return (-min > max ? -min : max) <= safe_magnitude(x->type) && qnt_element_count(x, &n) == QNT_OK &&
           some_block_is_not_zero(encoding, codes, n);
}
