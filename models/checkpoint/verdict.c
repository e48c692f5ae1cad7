#include "models/checkpoint/verdict.h"

#include <inttypes.h>

#include "base/numbers.h"

bool fits_type(double magnitude, qnt_type type) {
    return magnitude < (type == QNT_FLOAT16 ? 65520 : type == QNT_BFLOAT16 ? 0x1.FFp127 : 0x1.FFFFFFp127);
}

typedef struct census {
    uint64_t nans, infinities, beyond_float32;
    bool all_zero;
} census;

/* Slow, and so only for a tensor that is suspect, or that lost something on its way to float32. */
static census take_census(const qnt_tensor *x, size_t count) {
    census found = {.all_zero = true};
    for (size_t i = 0; i < count; i++) {
        const double value =
            x->type == QNT_FLOAT64 ? qnt_load_f64(x->data, i) : qnt_load_real(x->data, i, x->type);
        found.nans += isnan(value) != 0;
        found.infinities += isinf(value) != 0;
        found.beyond_float32 += fabs(value) > FLT_MAX;
        found.all_zero &= value == 0;
    }
    return found;
}

/* Trained weights spread to both sides of 0. A mask is 0 and 1, or nothing above 0, or has a stand-in for
 * infinity on one side. */
static bool looks_like_mask(const accuracy *result) {
    const float far = fmaxf(-result->min, result->max);
    const float near = fminf(-result->min, result->max);
    return (result->min == 0 && result->max == 1) || (result->min < 0 && result->max == 0) ||
           (far >= 1000 && near <= far / 100);
}

/* Far below what healthy weights reach: 40 dB with 8 bits, 20 with 4, and 4 with 2. */
static double least_sqnr(qnt_type type) {
    const int32_t bits = qnt_type_describe(type)->bits;
    return 0.5 + 2 * ((bits < 8 ? bits : 8) - 2);
}

static const char *harm_by_our_scales(const tensor_job *job, const census *found) {
    const accuracy *result = &job->accuracy;
    const qnt_type type = job->form.encoding.type;
    const double least = job->groups_are_ours ? least_sqnr(type) : 0;
    if (result->overflows || found->beyond_float32 > 0)
        return "its values are too large for the type";
    if (result->signal > 0 ? accuracy_sqnr(result) <= least : !found->all_zero)
        return "its values would be lost";
    return job->groups_are_ours && job->worst_channel_sqnr <= least ? "one of its channels would be lost"
                                                                    : NULL;
}

bool judge_round_trip(tensor_job *job, const qnt_tensor *x, bool lone, failure *why) {
    const accuracy *result = &job->accuracy;
    const bool scales_are_ours = job->source == PARAMS_FROM_EXTREMES || job->source == PARAMS_FROM_METHOD;
    if (lone && !scales_are_ours)
        return true;
    const bool suspect = result->non_finite || result->overflows || x->type == QNT_FLOAT64;
    const census found = suspect ? take_census(x, shape_count(&job->form.shape)) : (census){.all_zero = true};
    if (found.nans > 0 && scales_are_ours)
        return failed(why, "%" PRIu64 " of its values are NaN, which would come back as numbers; %s",
                      found.nans, lone ? "to accept that, give --scale" : "to copy it, give --exclude");
    const char *harm = found.infinities > 0 ? "it holds infinities, as a mask does" : NULL;
    if (!harm && !lone && !job->named && (scales_are_ours || result->clipped > 0) && looks_like_mask(result))
        harm = "its values are those of a mask";
    if (!harm && scales_are_ours)
        harm = harm_by_our_scales(job, &found);
    if (harm && lone)
        return failed(why, "%s cannot stand for it, since %s; choose another type, or give --scale",
                      qnt_type_describe(job->form.encoding.type)->name, harm);
    if (harm)
        copy_instead(job, harm);
    return true;
}
