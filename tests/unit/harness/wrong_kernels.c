/* The harness can fail: it catches each deliberately wrong kernel, says what is wrong, and carries on. */
#include "tests/unit/testing.h"
#include "verify/harness.h"
#include "verify/selection.h"

static void right(const void *x, void *q, const qnt_tile *tile) {
    qnt_native_kernels(QNT_TIER_scalar)->quantize_f32_i8(x, q, tile);
}

static size_t elements(const qnt_tile *tile) { return tile->rows * tile->columns; }

static void wrong_tie(const void *x, void *q, const qnt_tile *tile) {
    qnt_tile away = *tile;
    away.rule.ties_away = true;
    right(x, q, &away);
}

/* Leaves out the last element, and only where the widest tail is longest. */
static void wrong_tail(const void *x, void *q, const qnt_tile *tile) {
    qnt_tile shorter = *tile;
    shorter.columns -= tile->rows == 1 && tile->columns % 64 == 63;
    right(x, q, &shorter);
}

static void nan_saturates(const void *x, void *q, const qnt_tile *tile) {
    right(x, q, tile);
    for (size_t i = 0; i < elements(tile); i++) {
        if (qnt_f32_is_nan(qnt_load_f32(x, i)))
            qnt_store_code(q, i, QNT_INT8, tile->rule.qmin);
    }
}

static void reads_a_byte_after(const void *x, void *q, const qnt_tile *tile) {
    right(x, q, tile);
    (void)((const volatile char *)x)[elements(tile) * sizeof(float)];
}

static void reads_a_byte_before(const void *x, void *q, const qnt_tile *tile) {
    right(x, q, tile);
    (void)((const volatile char *)x)[-1];
}

static void writes_a_byte_after(const void *x, void *q, const qnt_tile *tile) {
    right(x, q, tile);
    ((char *)q)[elements(tile)] = 0;
}

/* No guard page can see this one. */
static void writes_a_byte_after_within_the_page(const void *x, void *q, const qnt_tile *tile) {
    right(x, q, tile);
    char *after = (char *)q + elements(tile);
    if ((uintptr_t)after % 64)
        *after = 0;
}

static void changes_its_input(const void *x, void *q, const qnt_tile *tile) {
    right(x, q, tile);
    if (elements(tile) > 0)
        *(uint8_t *)x ^= 1;
}

static void needs_alignment(const void *x, void *q, const qnt_tile *tile) {
    if ((uintptr_t)x % sizeof(float))
        __builtin_trap();
    right(x, q, tile);
}

typedef struct fault {
    const char *name;
    qnt_tile_fn *kernel;
    const char *report;
} fault;

static const fault faults[] = {
    {"wrong_tie", wrong_tie, "ties_away 0"},
    {"wrong_tail", wrong_tail, "but scalar gives"},
    {"nan_saturates", nan_saturates, "nan (0x"},
    {"reads_a_byte_after", reads_a_byte_after, "touched memory outside x, at byte 0 of 0"},
    {"reads_a_byte_before", reads_a_byte_before, "touched memory outside x, at byte -1"},
    {"writes_a_byte_after", writes_a_byte_after, "touched memory outside q"},
    {"writes_a_byte_after_within_the_page", writes_a_byte_after_within_the_page, "wrote outside q"},
    {"changes_its_input", changes_its_input, "changed its input: x[0]"},
    {"needs_alignment", needs_alignment, "crashed"},
};
enum { FAULTS = COUNT(faults) };

static void check(const catalog_kernel *kernel, harness_check *checks, size_t count) {
    harness h;
    failure why;
    assert_true(harness_start(&h, &why));
    harness_check_kernel(&h, kernel, 1, checks, count);
    harness_stop(&h);
}

static void expect_report(const char *name, const harness_check *result, const char *report) {
    if (result->passed)
        fail_msg("%s passed", name);
    if (!strstr(result->why.message, report))
        fail_msg("%s: \"%s\" lacks \"%s\"", name, result->why.message, report);
}

/* One test, because cmocka replaces the harness's signal handlers at the start of each. */
TEST(each_fault_is_reported_and_a_right_kernel_still_passes) {
    static qnt_kernels tables[FAULTS + 1];
    static harness_check checks[FAULTS + 1];
    for (size_t i = 0; i <= FAULTS; i++) {
        tables[i].quantize_f32_i8 = i < FAULTS ? faults[i].kernel : right;
        checks[i].kernels = &tables[i];
    }
    const catalog_kernel kernel = *kernel_named("quantize_f32_i8");
    check(&kernel, checks, FAULTS + 1);
    for (size_t i = 0; i < FAULTS; i++)
        expect_report(faults[i].name, &checks[i], faults[i].report);
    assert_true(checks[FAULTS].passed);
}

/* If scalar itself drifts, every tier may agree with it, and only the digest can tell. */
TEST(a_digest_that_differs_or_is_missing_fails) {
    harness_check result = {.kernels = qnt_native_kernels(QNT_TIER_scalar)};
    catalog_kernel kernel = *kernel_named("quantize_f32_i8");
    kernel.name = "quantize_f32_u8";
    check(&kernel, &result, 1);
    expect_report(kernel.name, &result, "the golden one is");
    kernel.name = "unheard_of";
    check(&kernel, &result, 1);
    expect_report(kernel.name, &result, "has no digest");
}
