#include "tests/unit/range/gemmlowp_oracle.h"

#include <gemmlowp/fixedpoint/fixedpoint.h>

/* The steps of OutputStageScaleInt32ByFixedPointAndExponent, short of its offset, whose addition can wrap. */
int32_t gemmlowp_scale(int32_t acc, int32_t q31, int32_t shift) {
    const int32_t raised = gemmlowp::ShiftLeft(acc, std::max(shift, 0));
    return gemmlowp::RoundingDivideByPOT(gemmlowp::SaturatingRoundingDoublingHighMul(raised, q31),
                                         std::max(-shift, 0));
}
