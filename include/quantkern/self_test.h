/* Checks, inside the host program, that this build gives the promised bits. */
#ifndef QUANTKERN_SELF_TEST_H
#define QUANTKERN_SELF_TEST_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Runs each kind of operation on awkward inputs, on scalar and on every other tier that this CPU supports,
 * and compares the results with known answers. It takes milliseconds, and allocates.
 *
 * It switches the process's tier while it runs and then switches back, so do not call qnt_set_isa at the same
 * time. The floating-point controls that it checks are those of the calling thread.
 * Errors: QNT_ERROR_FLOAT_MODE, QNT_ERROR_SELF_TEST, QNT_ERROR_MEMORY, and those of QUANTKERN_ISA. */
QNT_API qnt_status qnt_self_test(void);

#ifdef __cplusplus
}
#endif
#endif
