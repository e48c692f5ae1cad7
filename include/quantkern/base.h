/* The version, and the status that every fallible function returns. */
#ifndef QUANTKERN_BASE_H
#define QUANTKERN_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QNT_VERSION "0.2.0"
#define QNT_VERSION_MAJOR 0
#define QNT_VERSION_MINOR 2
#define QNT_VERSION_PATCH 0

#ifndef QNT_API
#if defined(_WIN32) && defined(QNT_BUILDING_DLL)
#define QNT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define QNT_API __attribute__((visibility("default")))
#else
#define QNT_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases may add values, so treat anything but QNT_OK as a failure. */
typedef enum qnt_status {
    QNT_OK = 0,
    QNT_ERROR_NULL = 1,             /* a required pointer is NULL */
    QNT_ERROR_TYPE = 2,             /* a type that this function does not take */
    QNT_ERROR_SHAPE = 3,            /* a rank over 8, or extents that do not fit together */
    QNT_ERROR_AXIS = 4,             /* an axis that the tensor lacks */
    QNT_ERROR_BLOCK = 5,            /* a block length that the type or tensor cannot have */
    QNT_ERROR_COUNT = 6,            /* the wrong number of scales or zero points */
    QNT_ERROR_SCALE = 7,            /* a scale that is not finite, normal and positive, or overflows */
    QNT_ERROR_ZERO_POINT = 8,       /* a zero point outside the code type */
    QNT_ERROR_LIMITS = 9,           /* code limits that are reversed or outside the code type */
    QNT_ERROR_RANGE = 10,           /* a range that is reversed or not finite */
    QNT_ERROR_OPTION = 11,          /* an option outside its documented values */
    QNT_ERROR_CODE = 12,            /* a code outside the chosen bit width */
    QNT_ERROR_TOO_LARGE = 13,       /* a size that overflows */
    QNT_ERROR_DEPTH = 14,           /* so many products that an int32 sum could overflow */
    QNT_ERROR_BUFFER = 15,          /* the caller's memory is too small or misaligned */
    QNT_ERROR_EMPTY = 16,           /* no finite value to take a range from */
    QNT_ERROR_FORMAT = 17,          /* stored data is truncated or damaged */
    QNT_ERROR_VERSION = 18,         /* stored data comes from a newer release */
    QNT_ERROR_MEMORY = 19,          /* an allocation failed */
    QNT_ERROR_NOT_FOUND = 20,       /* no entry has that name */
    QNT_ERROR_MISMATCH = 21,        /* two states were configured differently */
    QNT_ERROR_ORDER_DEPENDENT = 22, /* a moving average cannot be merged */
    QNT_ERROR_ISA_UNKNOWN = 23,     /* no tier has that name */
    QNT_ERROR_ISA_UNSUPPORTED = 24, /* this CPU or operating system cannot run that tier */
    QNT_ERROR_FLOAT_MODE = 25,      /* flush-to-zero or another rounding mode is switched on */
    QNT_ERROR_SELF_TEST = 26,       /* a kernel gave wrong bits in this program */
    QNT_ERROR_NOT_FINITE = 27       /* NaN or an infinity where every value counts */
} qnt_status;

/* A static sentence that explains the status. Never NULL. */
QNT_API const char *qnt_status_string(qnt_status status);

/* The QNT_VERSION of the library in use, which may be newer than the header's. */
QNT_API const char *qnt_version(void);

#ifdef __cplusplus
}
#endif
#endif
