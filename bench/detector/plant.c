/* Makes the kernel PLANTED do some of its work twice, which changes no output. scripts/detector-rates defines
 * the kernel's kind, finds the AMOUNT that gives the slowdown it wants, and links with --wrap=PLANTED. */
#include "kernels/affine.h"
#include "kernels/gemm/job.h"
#include "kernels/linear/kernels.h"
#include "kernels/tier.h"

#define REAL QNT_PASTE(__real_, PLANTED)
#define WRAPPED QNT_PASTE(__wrap_, PLANTED)

#if defined(PLANT_QUANTIZE)
qnt_tile_fn REAL, WRAPPED;

/* Whole vectors only, as a tail would cost more than its share. */
void WRAPPED(const void *in, void *out, const qnt_tile *tile) {
    const qnt_tile again = qnt_tile_part(tile, QNT_BY_ROW, 0, 0, qnt_min_size(tile->columns, 64 * AMOUNT));
    REAL(in, out, &again);
    REAL(in, out, tile);
}

#elif defined(PLANT_GEMM)
qnt_layer_planner REAL, WRAPPED;
static qnt_layer_kernel *run;

static void run_more(const qnt_layer_job *job, const qnt_layer_part *part) {
    qnt_layer_part again = *part;
    again.pixels = qnt_min_size(part->pixels, AMOUNT);
    run(job, part);
    run(job, &again);
}

qnt_layer_plan WRAPPED(const qnt_filter *filter, qnt_layer_traits traits) {
    qnt_layer_plan plan = REAL(filter, traits);
    run = plan.run;
    plan.run = run_more;
    return plan;
}

#elif defined(PLANT_LINEAR)
qnt_linear_planner REAL, WRAPPED;
static void (*multiply)(const qnt_linear_job *job, qnt_linear_part part);

/* Rows are quantized in bands, so only whole bands can be multiplied again. The columns can be any few. */
static void multiply_more(const qnt_linear_job *job, qnt_linear_part part) {
    qnt_linear_part again = part;
    again.rows = qnt_min_size(part.rows, QNT_LINEAR_ROW_GRAIN);
    again.columns = qnt_min_size(part.columns, 8 * AMOUNT);
    multiply(job, part);
    multiply(job, again);
}

qnt_linear_plan WRAPPED(const qnt_linear_matrix *w) {
    qnt_linear_plan plan = REAL(w);
    multiply = plan.multiply;
    plan.multiply = multiply_more;
    return plan;
}
#endif
