/* What the card's rows run on: buffers and packed layers, sized for the machine. */
#ifndef QNT_BENCH_SCORE_WORK_H
#define QNT_BENCH_SCORE_WORK_H

#include "bench/score/networks.h"
#include "bench/score/peak.h"
#include "quantkern.h"
#include "support/failure.h"

typedef struct work_machine {
    double cache_bytes; /* of all the caches that the workers can reach */
    double memory_bytes;
    size_t workers;
} work_machine;

/* How much each of the streaming rows' two pools holds: enough to push itself out of the caches. */
size_t work_pool_bytes(work_machine machine);

/* The power of two by which a round's work is divided, so that a slow machine gets enough rounds. */
size_t work_shrink(double operations_a_second, double seconds);

/* Copies of one of a Llama's blocks. They are taken in turn, so that each has left the caches. */
typedef struct llama_blocks {
    qnt_linear *(*matrices)[LLAMA_MATRICES];
    size_t turn;
} llama_blocks;

typedef struct score_work {
    size_t shrink, most_batch;
    peak_loops peaks;

    float *floats; /* standard normal; also the input of every layer */
    size_t float_bytes, float_turn;
    void *output, *workspace;
    size_t workspace_bytes;

    qnt_layer *layers[CONVOLUTION_COUNT];
    llama_blocks llamas[LLAMA_COUNT];
    uint8_t *weights;
    size_t copies, copy_bytes; /* a copy is a block of each Llama */
} score_work;

/* For the tier in use, and for a run of so many seconds. Close it whatever the outcome. */
bool work_open(score_work *work, work_machine machine, double seconds, const qnt_threads *threads,
               failure *why);
void work_close(score_work *work);

/* The outputs that are timed of a matrix that has n. */
size_t work_outputs(const score_work *work, size_t n);

#endif
