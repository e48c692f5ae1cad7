/* gemmlowp's own scalar arithmetic, callable from C. */
#ifndef TESTS_UNIT_RANGE_GEMMLOWP_ORACLE_H
#define TESTS_UNIT_RANGE_GEMMLOWP_ORACLE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C"
#endif
    int32_t
    gemmlowp_scale(int32_t acc, int32_t q31, int32_t shift);

#endif
