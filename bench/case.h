/* What a file in bench/cases/ is written against. bench/cases/select.c is a short example.
 *
 * A case's set-up runs once for each size, tier and library under test, with that tier already chosen. It
 * asks the job for buffers and functions, and returns the call to time. The functions below do not return
 * if they fail: they abandon the set-up, so a case needs no error handling.
 */
#ifndef QNT_BENCH_CASE_H
#define QNT_BENCH_CASE_H

#include "quantkern.h"

enum { BENCH_KI = 1024, BENCH_MI = 1024 * 1024 };

/* How an input is filled. The first four are for real types, and are the same bits on every machine. */
typedef enum bench_data {
    BENCH_VALUES,    /* standard normal, or the values of --input, or an awkward size's own data */
    BENCH_RELU,      /* the same with negatives set to 0 */
    BENCH_NAN,       /* the same with 1% NaN */
    BENCH_SUBNORMAL, /* every value subnormal in its type */
    BENCH_BITS       /* uniformly random bits, for codes of any type */
} bench_data;

typedef struct bench_size {
    const char *name; /* "64Ki", "256x256x256"; without '/' or ':' */
    size_t dims[8];   /* dims[0] is the length of an elementwise case; a case gives its own their meaning */
    bool large;       /* over about 0.1 s in scalar code: left out of quick runs and of `compare` */
    bench_data data;  /* replaces BENCH_VALUES */
    bool misaligned;  /* inputs and outputs start one element past a cache line */
} bench_size;

enum bench_flags {
    BENCH_HEADLINE = 1,  /* a quick run keeps its large sizes */
    BENCH_IN_CACHE = 2,  /* of the standard sizes, only 4Ki and 64Ki: for minor variants */
    BENCH_AWKWARD = 4,   /* runs only under --awkward, on its own sizes if it has any */
    BENCH_ALL_CORES = 8, /* always gets threads, and runs on the best tier only */
    BENCH_OWN = 16       /* declared by a user's library, which has no tiers */
};

typedef struct bench_job bench_job;

/* The call that is timed. It must be repeatable, so it may not change its inputs. */
typedef qnt_status bench_call(void *state);

typedef struct bench_case bench_case;

/* Fills in the dims of a size that a user wrote. Returns NULL, or else what was expected. */
typedef const char *bench_size_reader(const bench_case *source, const char *text, bench_size *size);

/* Its rows are named kernel/tier/size, or kernel/tier/size:variant. */
struct bench_case {
    const char *kernel; /* a row of the kernel list, or a name for an operation made of several */
    bench_call *(*set_up)(bench_job *job);
    const void *config;      /* for set_up, so that one function serves many cases */
    const char *variant;     /* "zp0", "relu", or NULL */
    const char *covers;      /* other kernels that the call runs and that have no case, separated by spaces */
    const bench_size *sizes; /* smallest first, ended by {0}; NULL for 4Ki, 64Ki, 1Mi and 64Mi elements */
    size_t multiple;         /* lengths are rounded down to a multiple of this */
    unsigned flags;
    bench_size_reader *read_size; /* lets a case with its own sizes take a user's too; see bench/sizes.h */
};

struct bench_job {
    /* Given to the set-up. */
    const void *config;
    const size_t *dims;
    size_t n; /* dims[0] */

    /* The set-up may change these. */
    double elements;   /* of one call; starts as n */
    double operations; /* if set, speed is in operations a second and no memory limit is measured */
    size_t bytes_read, bytes_written; /* for the memory limit; bench_input and bench_output add to them */
    bench_call *collect; /* runs untimed after the first call, to copy results from a handle to an output */
    void (*tear_down)(void *state); /* also runs if the set-up is abandoned after setting it */
};

/* The zeroed state that the call, `collect` and `tear_down` receive. Ask once. */
void *bench_state(bench_job *job, size_t bytes);

/* Zeroed memory on a cache line, for this tier alone: parameters, packed weights, scratch. */
void *bench_memory(bench_job *job, size_t bytes);

/* Inputs and outputs are shared by all tiers, libraries and peers, so each set-up must ask for the same ones
 * in the same order. Outputs start as zeros; after one call they are digested and must equal scalar's. */
const void *bench_input(bench_job *job, qnt_type type, size_t n, bench_data data);
void *bench_output(bench_job *job, qnt_type type, size_t n);

/* An input that the set-up writes itself, the same each time. */
void *bench_custom_input(bench_job *job, qnt_type type, size_t n);

/* float32 BENCH_VALUES to derive a custom input from. They do not count as read by the call. */
const float *bench_source_values(bench_job *job, size_t n);

/* The largest finite magnitude that BENCH_VALUES can hold, to derive a scale from. */
float bench_magnitude(const bench_job *job);

/* Well-mixed bits that depend on `index` alone. */
uint64_t bench_random(uint64_t index);

/* The threads to lend to the call, or NULL. A case that never asks is left out of a run with --threads. */
const qnt_threads *bench_threads(bench_job *job);

/* Abandons the set-up unless the status is QNT_OK. */
void bench_require(bench_job *job, qnt_status status);

/* A public function of the library under test, which under `compare` is not the one linked in. Call the
 * library in no other way. If it lacks the function, it lacks the case. */
#define BENCH_FUNCTION(job, name) \
    ((__typeof__(name) *)bench_function(job, #name, (bench_any_function *)(name)))
typedef void bench_any_function(void);
bench_any_function *bench_function(bench_job *job, const char *name, bench_any_function *linked);

/* Describes the work to peers. `problem` is the struct that bench/problems/ gives for `operation`, and is
 * copied. Peers write the job's outputs, which are then compared with the exact ones. */
void bench_offer(bench_job *job, const char *operation, const void *problem, size_t bytes);

/* If no peer does the work itself, has XNNPACK quantize x to int8 beside it, as a measure of the machine. */
void bench_offer_yardstick(bench_job *job, const float *x, size_t n);

typedef struct bench_family {
    const char *name;
    const bench_case *cases;
    size_t count;
} bench_family;

/* Ends bench/cases/<family>.c. */
#define BENCH_FAMILY(family, array) \
    const bench_family bench_family_##family = {#family, array, sizeof(array) / sizeof((array)[0])}

#endif
