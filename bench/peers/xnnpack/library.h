/* The functions of XNNPACK that the adapters call. Success is 0. Two macros mark the arguments in which the
 * wheel of 2026 differs from Debian 13's package. */
#ifndef QNT_BENCH_PEERS_XNNPACK_LIBRARY_H
#define QNT_BENCH_PEERS_XNNPACK_LIBRARY_H

#ifdef XNNPACK_FROM_WHEEL
#include "bench/peers/xnnpack/wheel.h"
#define SINCE_2025(argument) argument,
#define UNTIL_2024(argument)
#else
#include <cpuinfo.h>
#include <xnnpack.h>
#define SINCE_2025(argument)
#define UNTIL_2024(argument) argument,
#endif

#define XNNPACK_FUNCTIONS(X)               \
    X(initialize)                          \
    X(create_unary_elementwise_nc)         \
    X(reshape_unary_elementwise_nc)        \
    X(setup_unary_elementwise_nc)          \
    X(create_convolution2d_nhwc_qs8_qc8w)  \
    X(reshape_convolution2d_nhwc_qs8_qc8w) \
    X(setup_convolution2d_nhwc_qs8_qc8w)   \
    X(run_operator)                        \
    X(delete_operator)

/* The wheel's library looks at the CPU as it is loaded, so bench_peer_start loads it and fills this in. */
extern struct xnnpack_functions {
#define XNNPACK_FIELD(name) __typeof__(xnn_##name) *(name);
    XNNPACK_FUNCTIONS(XNNPACK_FIELD)
} xnn;

#endif
