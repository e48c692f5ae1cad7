/* quantkern: quantization kernels that give the same bits on every CPU.
 *
 * These rules hold for every function unless its own comment says otherwise:
 * - Lengths count elements. Length 0 works, and its buffers may then be NULL.
 * - A call that fails on a bad argument leaves its outputs untouched.
 * - The caller owns every buffer, and no pointer is kept after the call.
 * - Inputs and outputs must not overlap. Data behind a void pointer may have any alignment.
 * - Any number of threads may call at once, as long as no two write the same output or handle.
 * - Zero-initialise option structs. Zero is the default of each field that is not marked as required, and
 *   `reserved` must stay zero.
 * - Results are defined for the default floating-point controls (nearest-even, no flush-to-zero).
 */
#ifndef QUANTKERN_H
#define QUANTKERN_H

#include "quantkern/base.h"
#include "quantkern/calibrate.h"
#include "quantkern/idst.h"
#include "quantkern/isa.h"
#include "quantkern/layers.h"
#include "quantkern/linear.h"
#include "quantkern/quantize.h"
#include "quantkern/range.h"
#include "quantkern/requantize.h"
#include "quantkern/self_test.h"
#include "quantkern/tensor.h"
#include "quantkern/threads.h"

#endif
