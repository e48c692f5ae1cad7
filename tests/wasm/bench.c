/* Times the best tier against scalar, in turns, and prints the medians of CPU time as a Markdown table. The
 * argument is the number of turns. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wasi/api.h>

#include "quantkern.h"

enum { ELEMENTS = 65536, ROWS = 48, DEPTH = 1024, COLUMNS = 256, MOST_TURNS = 10000 };
/* Long enough for the clock, and short enough for most turns to run undisturbed. */
#define TURN_SECONDS 0.002

static float reals[COLUMNS * DEPTH];
static int8_t codes[COLUMNS * DEPTH];

/* Packed weights belong to the tier that packed them. */
typedef struct contender {
    const char *tier;
    qnt_weights *weights;
    qnt_linear *linear;
    void *workspace;
    size_t workspace_bytes;
    union {
        int8_t codes[ELEMENTS];
        int32_t sums[ROWS * COLUMNS];
        float reals[ROWS * COLUMNS];
    } out;
    size_t calls;
    double seconds[MOST_TURNS];
} contender;

static qnt_status quantize(contender *c) {
    return qnt_quantize_f32_i8(reals, c->out.codes, ELEMENTS, 0.01F, 3);
}
static qnt_status gemm(contender *c) { return qnt_gemm_i8_i32(codes, ROWS, 3, c->weights, c->out.sums); }

static qnt_status linear(contender *c, size_t rows) {
    return qnt_linear_f32(c->linear, reals, rows, c->out.reals, c->workspace, c->workspace_bytes, NULL);
}

static qnt_status linear_row(contender *c) { return linear(c, 1); }
static qnt_status linear_batch(contender *c) { return linear(c, ROWS); }

typedef struct timed_case {
    const char *name, *unit;
    double work;
    qnt_status (*run)(contender *c);
} timed_case;

static const timed_case cases[] = {
    {"float32 to int8, 65536 elements", "G elements/s", ELEMENTS, quantize},
    {"int8 GEMM, 48 x 256 x 1024", "GOP/s", 2.0 * ROWS *COLUMNS *DEPTH, gemm},
    {"q4_0 linear, 1 x 256 x 1024", "GOP/s", 2.0 * COLUMNS *DEPTH, linear_row},
    {"q4_0 linear, 48 x 256 x 1024", "GOP/s", 2.0 * ROWS *COLUMNS *DEPTH, linear_batch},
};

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "bench: %s\n", message);
        exit(2);
    }
}

static void check(qnt_status status) { require(status == QNT_OK, qnt_status_string(status)); }

static void make_inputs(void) {
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof codes; i++) {
        state = state * 1664525 + 1013904223;
        codes[i] = (int8_t)(state >> 24);
        reals[i] = (float)(int32_t)state * 0x1p-31F;
    }
}

static void prepare(contender *c, const char *tier) {
    const qnt_linear_spec spec = {
        .n = COLUMNS, .k = DEPTH, .weights = reals, .weight_type = QNT_FLOAT32, .quantize_to = QNT_Q4_0};
    c->tier = tier;
    check(qnt_set_isa(tier));
    check(qnt_weights_pack_i8(codes, COLUMNS, DEPTH, &c->weights));
    check(qnt_linear_create(&spec, NULL, 0, NULL, &c->linear));
    check(qnt_linear_workspace_size(c->linear, ROWS, &c->workspace_bytes));
    c->workspace = malloc(c->workspace_bytes);
    require(c->workspace, "out of memory");
}

/* WASI's C library has no name for this clock. */
static double cpu_seconds(void) {
    __wasi_timestamp_t nanoseconds = 0;
    require(__wasi_clock_time_get(__WASI_CLOCKID_THREAD_CPUTIME_ID, 1, &nanoseconds) == 0,
            "this runtime has no clock of CPU time");
    return (double)nanoseconds * 1e-9;
}

static double take_turn(const timed_case *timed, contender *c) {
    check(qnt_set_isa(c->tier));
    const double start = cpu_seconds();
    for (size_t call = 0; call < c->calls; call++)
        check(timed->run(c));
    return cpu_seconds() - start;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_rate(const timed_case *timed, contender *c, size_t turns) {
    qsort(c->seconds, turns, sizeof *c->seconds, ascending);
    return timed->work * (double)c->calls / c->seconds[turns / 2] * 1e-9;
}

static void compare(const timed_case *timed, contender pair[2], size_t turns) {
    for (contender *c = pair; c < pair + 2; c++) {
        for (c->calls = 1; take_turn(timed, c) < TURN_SECONDS;)
            c->calls *= 2;
    }
    for (size_t turn = 0; turn < 2 * turns; turn++)
        pair[turn % 2].seconds[turn / 2] = take_turn(timed, &pair[turn % 2]);
    require(memcmp(pair[0].out.codes, pair[1].out.codes, ELEMENTS) == 0, "the tiers' results differ");
    const double scalar = median_rate(timed, &pair[0], turns), best = median_rate(timed, &pair[1], turns);
    printf("| %s | %s | %.2f | %.2f | %.1f |\n", timed->name, timed->unit, scalar, best, best / scalar);
    fflush(stdout);
}

int main(int argc, char **argv) {
    static contender pair[2];
    char *end = "";
    const long turns = argc > 1 ? strtol(argv[1], &end, 10) : 201;
    require(argc <= 2 && !*end && turns >= 1 && turns <= MOST_TURNS, "give a number of turns, up to 10000");
    require(qnt_supported_isa(1), "this build has only the scalar tier: compile it with -msimd128");
    make_inputs();
    prepare(&pair[0], "scalar");
    prepare(&pair[1], qnt_supported_isa(1));
    printf("| Work | Unit | `%s` | `%s` | Ratio |\n|---|---|---:|---:|---:|\n", pair[0].tier, pair[1].tier);
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        compare(&cases[i], pair, (size_t)turns);
    return 0;
}
