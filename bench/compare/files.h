/* Compares two libraries or two results files, told apart by content. */
#ifndef QNT_BENCH_COMPARE_FILES_H
#define QNT_BENCH_COMPARE_FILES_H

#include "bench/compare/comparison.h"
#include "bench/selection.h"

typedef struct compare_request {
    const char *paths[2]; /* old and new */
    workload_request wanted;
    PRINTF_LIKE(1) void (*warn)(const char *format, ...); /* told what may spoil the comparison */
} compare_request;

bool compare_files(const compare_request *request, comparison *result, failure *why);

#endif
