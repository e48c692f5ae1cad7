/* Lets `quantkern bench` and `quantkern compare` time the kernels of any shared library.
 *
 * The library lists its cases with QNT_CASES. It links to nothing of ours, and quantkern.h does not include
 * this header. examples/own_kernels.c is a whole library.
 */
#ifndef QUANTKERN_CASES_H
#define QUANTKERN_CASES_H

#include "tensor.h"

/* Of this interface. Later releases of the command still take libraries built for an earlier one. */
#define QNT_CASES_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif

/* What a set-up works with. The command owns and frees all this memory, which starts on a cache line. It
 * gives 12 inputs and 12 outputs, of 768 MiB each way, and 30 blocks. A request that it cannot meet fails the
 * case, and does not return.
 *
 * Two builds share their inputs and outputs, so both must ask for the same ones in the same order. */
typedef struct qnt_case_job qnt_case_job;
struct qnt_case_job {
    size_t size; /* the case's own */
    /* n elements, the same on every machine: standard normal for a real type, and otherwise random bits. */
    const void *(*input)(qnt_case_job *job, qnt_type type, size_t n);
    /* n elements for the call to write. They start as zeros, and are compared after one call. */
    void *(*output)(qnt_case_job *job, qnt_type type, size_t n);
    /* A zeroed block for this build alone: state, packed weights, scratch, or an input of your own making. */
    void *(*memory)(qnt_case_job *job, size_t bytes);

    /* The set-up may set these. */
    double operations;              /* of one call, for `bench` to count in place of `size` elements */
    void (*tear_down)(void *state); /* frees what the set-up took from elsewhere */
};

typedef struct qnt_case {
    const char *name; /* 1 to 80 bytes. Cases may share a name if their sizes differ. */
    size_t size;      /* for the set-up: a length, say */
    /* Not timed. Asks for at least one output, and returns the call's state, or NULL to skip the case. */
    void *(*set_up)(qnt_case_job *job);
    /* Timed. It runs many times over, so it must leave its inputs alone. */
    void (*call)(void *state);
} qnt_case;

#ifdef __GNUC__
#define QNT_CASES_VISIBLE __attribute__((visibility("default")))
#else
#define QNT_CASES_VISIBLE
#endif

/* What the command looks for. It gives the cases, their number, and the QNT_CASES_VERSION that they follow.
 */
QNT_CASES_VISIBLE const qnt_case *qnt_cases(uint32_t *qnt_interface, size_t *qnt_count);

#ifdef __cplusplus
}
#endif

/* Defines qnt_cases, from an array of up to 4,096 cases. Write it once, at file scope, with no semicolon. */
#define QNT_CASES(array)                                                    \
    const qnt_case *qnt_cases(uint32_t *qnt_interface, size_t *qnt_count) { \
        *qnt_interface = QNT_CASES_VERSION;                                 \
        *qnt_count = sizeof(array) / sizeof((array)[0]);                    \
        return (array);                                                     \
    }

#endif
