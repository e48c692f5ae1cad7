/* 6 rows by 16 columns: 12 sums, 2 vectors of weights, a broadcast and a product fill the 16 registers. */
#define TILE ((tile_layout){.columns = 16, .run = 2, .step = 4})
#define TILE_HAS_RIVAL 1
#include "kernels/gemm/pmaddwd.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows == 1 ? 4 : rows == 2 ? 2 : 1; }

#include "kernels/gemm/blocking.h"
#include "kernels/gemm/split.h"

static void gemm_split_part(const qnt_layer_job *job, const qnt_layer_part *part) {
    gemm_strips(job, part, split_index_of(job->filter)->chosen ? split_strip : gemm_strip);
}

QNT_INLINE qnt_layer_plan gemm_plan(const qnt_filter *filter, qnt_layer_traits traits) {
    return split_suits(filter, traits) ? split_plan(filter, gemm_split_part) : tile_plan(filter, gemm_part);
}
