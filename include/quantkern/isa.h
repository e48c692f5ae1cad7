/* Which tier of kernels runs. The tier changes speed, never results.
 *
 * Tiers have names such as "scalar", "avx2" and "neon", and qnt_supported_isa lists this CPU's. The first
 * call picks the one named by the environment variable QUANTKERN_ISA, or else the best that the CPU supports.
 * If the variable names an unknown or unsupported tier, every function that runs a kernel fails with
 * QNT_ERROR_ISA_UNKNOWN or QNT_ERROR_ISA_UNSUPPORTED until qnt_set_isa succeeds.
 */
#ifndef QUANTKERN_ISA_H
#define QUANTKERN_ISA_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Switches the whole process to a tier; NULL repeats the first call's choice. Calls that are already
 * running finish on the old tier, and a failure keeps it.
 * Errors: QNT_ERROR_ISA_UNKNOWN, QNT_ERROR_ISA_UNSUPPORTED. */
QNT_API qnt_status qnt_set_isa(const char *tier);

/* The static name of the tier in use, or "none" while QUANTKERN_ISA is in error. */
QNT_API const char *qnt_isa(void);

/* The static name of the index-th tier that this CPU can run, from "scalar" to the best, then NULL. */
QNT_API const char *qnt_supported_isa(size_t index);

#ifdef __cplusplus
}
#endif
#endif
