/* Your own kernels, made timeable. Build them before and after a change, and compare the two:
 *
 *     cc -O2 -shared -fPIC -Iinclude examples/own_kernels.c -lm -o old.so
 *     cc -O2 -shared -fPIC -Iinclude examples/own_kernels.c -lm -o new.so
 *     quantkern compare old.so new.so
 *     quantkern bench new.so
 */
#include <math.h>

#include <quantkern/cases.h>

/* The kernels know nothing of quantkern. */

static void rms_norm(const float *x, float *y, size_t n) {
    float squares = 0;
    for (size_t i = 0; i < n; i++)
        squares += x[i] * x[i];
    const float scale = 1 / sqrtf(squares / (float)n + 1e-6F);
    for (size_t i = 0; i < n; i++)
        y[i] = x[i] * scale;
}

static void silu(const float *x, float *y, size_t n) {
    for (size_t i = 0; i < n; i++)
        y[i] = x[i] / (1 + expf(-x[i]));
}

/* A set-up asks for buffers, and a call runs a kernel on them. */

typedef struct arguments {
    const float *x;
    float *y;
    size_t n;
} arguments;

static void *set_up(qnt_case_job *job) {
    arguments *a = (arguments *)job->memory(job, sizeof *a);
    a->x = (const float *)job->input(job, QNT_FLOAT32, job->size);
    a->y = (float *)job->output(job, QNT_FLOAT32, job->size);
    a->n = job->size;
    return a;
}

static void call_rms_norm(void *state) {
    const arguments *a = (const arguments *)state;
    rms_norm(a->x, a->y, a->n);
}

static void call_silu(void *state) {
    const arguments *a = (const arguments *)state;
    silu(a->x, a->y, a->n);
}

static const qnt_case cases[] = {
    {"rms_norm", 4096, set_up, call_rms_norm},
    {"rms_norm", 65536, set_up, call_rms_norm},
    {"silu", 4096, set_up, call_silu},
};
QNT_CASES(cases)
