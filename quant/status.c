#include "kernels/tiers.h"
#include "quantkern/base.h"

#define QNT_LISTED_TIER(name) ", " #name

const char *qnt_version(void) { return QNT_VERSION; }

const char *qnt_status_string(qnt_status status) {
    switch (status) {
    case QNT_OK: return "success";
    case QNT_ERROR_NULL: return "a required pointer is NULL";
    case QNT_ERROR_TYPE: return "this operation does not take that type";
    case QNT_ERROR_SHAPE: return "the rank is over 8, or the extents do not fit together";
    case QNT_ERROR_AXIS: return "the tensor has no such axis";
    case QNT_ERROR_BLOCK: return "the block length is 0, or the type's blocks do not fill the last axis";
    case QNT_ERROR_COUNT: return "the number of scales or zero points is not the number of groups";
    case QNT_ERROR_SCALE:
        return "a scale is not finite, normal and positive, or a block's does not fit float16";
    case QNT_ERROR_ZERO_POINT: return "a zero point must be a value of the code type";
    case QNT_ERROR_LIMITS: return "the code limits are reversed or outside the code type";
    case QNT_ERROR_RANGE: return "a range must be finite, with its minimum not above its maximum";
    case QNT_ERROR_OPTION: return "an option is outside its allowed values, or a reserved field is not zero";
    case QNT_ERROR_CODE: return "a code does not fit the chosen bit width";
    case QNT_ERROR_TOO_LARGE: return "a size is too large to be represented";
    case QNT_ERROR_DEPTH: return "a sum of so many products could overflow int32";
    case QNT_ERROR_BUFFER: return "the memory provided is too small or misaligned";
    case QNT_ERROR_EMPTY: return "there is no finite value to take a range from";
    case QNT_ERROR_FORMAT: return "the stored data is truncated or damaged";
    case QNT_ERROR_VERSION: return "the stored data has a newer format version than this release reads";
    case QNT_ERROR_MEMORY: return "out of memory";
    case QNT_ERROR_NOT_FOUND: return "no entry has that name";
    case QNT_ERROR_MISMATCH: return "the two states were configured differently";
    case QNT_ERROR_ORDER_DEPENDENT:
        return "a moving average depends on the order of its batches, so it cannot be merged";
    case QNT_ERROR_ISA_UNKNOWN: return "unknown tier: the tiers are scalar" QNT_VECTOR_TIERS(QNT_LISTED_TIER);
    case QNT_ERROR_ISA_UNSUPPORTED: return "this CPU, operating system or build cannot run that tier";
    case QNT_ERROR_FLOAT_MODE: return "flush-to-zero or a rounding mode other than nearest is switched on";
    case QNT_ERROR_SELF_TEST: return "a kernel gave wrong bits in this program";
    case QNT_ERROR_NOT_FINITE: return "a value or an importance weight is NaN or infinite";
    }
    return "unknown status";
}
