/* The choice of tier as a pure function of CPUID and XCR0. Bit positions are from Intel's manual, volume 2.
 */
#include "dispatch/cpu.h"
#include "dispatch/tiers.h"
#include "tests/unit/field_cases.h"

typedef struct feature {
    const char *name;
    qnt_x86_cpuid bit;
    qnt_tier best_without; /* on a machine that has everything else */
} feature;

static const feature features[] = {
    {"sse4.1", {.leaf1_ecx = 1U << 19}, QNT_TIER_scalar},
    {"osxsave", {.leaf1_ecx = 1U << 27}, QNT_TIER_sse4},
    {"avx", {.leaf1_ecx = 1U << 28}, QNT_TIER_sse4},
    {"fma", {.leaf1_ecx = 1U << 12}, QNT_TIER_sse4},
    {"f16c", {.leaf1_ecx = 1U << 29}, QNT_TIER_sse4},
    {"avx2", {.leaf7_ebx = 1U << 5}, QNT_TIER_sse4},
    {"avx512f", {.leaf7_ebx = 1U << 16}, QNT_TIER_avxvnni},
    {"avx512dq", {.leaf7_ebx = 1U << 17}, QNT_TIER_avxvnni},
    {"avx512bw", {.leaf7_ebx = 1U << 30}, QNT_TIER_avxvnni},
    {"avx512vl", {.leaf7_ebx = 1U << 31}, QNT_TIER_avxvnni},
    {"avx512vnni", {.leaf7_ecx = 1U << 11}, QNT_TIER_avx512},
    {"avxvnni", {.leaf7_1_eax = 1U << 4}, QNT_TIER_avx512vnni},
};
enum { FEATURE_COUNT = COUNT(features) };
static const qnt_x86_cpuid every_feature = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};

static qnt_x86_cpuid toggled(qnt_x86_cpuid cpuid, const char *name) {
    for (size_t i = 0; i < FEATURE_COUNT; i++) {
        const qnt_x86_cpuid bit = features[i].bit;
        if (strcmp(features[i].name, name) == 0)
            return (qnt_x86_cpuid){cpuid.leaf1_ecx ^ bit.leaf1_ecx, cpuid.leaf7_ebx ^ bit.leaf7_ebx,
                                   cpuid.leaf7_ecx ^ bit.leaf7_ecx, cpuid.leaf7_1_eax ^ bit.leaf7_1_eax};
    }
    fail_msg("unknown feature %s", name);
    return cpuid;
}

static uint64_t xcr0;
static unsigned xcr0_reads;

static uint64_t read_xcr0(void) {
    xcr0_reads++;
    return xcr0;
}

/* Also checks that XGETBV ran only where it cannot trap. */
static qnt_tier_set tiers_of(qnt_x86_cpuid cpuid, uint64_t enabled_state) {
    xcr0 = enabled_state;
    xcr0_reads = 0;
    const qnt_tier_set tiers = qnt_tiers_for(qnt_x86_features(cpuid, read_xcr0));
    if (!(cpuid.leaf1_ecx >> 27 & 1))
        assert_int_equal(xcr0_reads, 0);
    return tiers;
}

/* Also checks that only avxvnni may be missing below the best. */
static qnt_tier best_tier(qnt_x86_cpuid cpuid, uint64_t enabled_state) {
    const qnt_tier_set tiers = tiers_of(cpuid, enabled_state);
    const qnt_tier best = (qnt_tier)(31 - __builtin_clz(tiers));
    assert_int_equal(((2U << best) - 1) & ~tiers & ~(1U << QNT_TIER_avxvnni), 0);
    return best;
}

TEST(each_feature_is_needed) {
    assert_int_equal(best_tier(every_feature, UINT64_MAX), QNT_TIER_avx512vnni);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        assert_int_equal(best_tier(toggled(every_feature, features[i].name), UINT64_MAX),
                         features[i].best_without);
}

TEST(no_other_feature_is_needed) {
    qnt_x86_cpuid cpuid = {0};
    assert_int_equal(best_tier(cpuid, 0), QNT_TIER_scalar);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        cpuid = toggled(cpuid, features[i].name);
    assert_int_equal(best_tier(cpuid, 0xE7), QNT_TIER_avx512vnni);
}

TEST(neither_vnni_stands_for_the_other) {
    const qnt_tier_set all = tiers_of(every_feature, UINT64_MAX);
    assert_int_equal(all ^ tiers_of(toggled(every_feature, "avxvnni"), UINT64_MAX), 1U << QNT_TIER_avxvnni);
    assert_int_equal(all ^ tiers_of(toggled(every_feature, "avx512vnni"), UINT64_MAX),
                     1U << QNT_TIER_avx512vnni);
    assert_int_equal(best_tier(toggled(every_feature, "avxvnni"), 7), QNT_TIER_avx2);
}

TEST(each_register_state_is_needed) {
    enum { XMM = 1, YMM = 2, OPMASK = 5, ZMM_UPPER_HALVES = 6, ZMM_16_TO_31 = 7 };
    for (int bit = XMM; bit <= YMM; bit++)
        assert_int_equal(best_tier(every_feature, ~(1ULL << bit)), QNT_TIER_sse4);
    for (int bit = OPMASK; bit <= ZMM_16_TO_31; bit++)
        assert_int_equal(best_tier(every_feature, ~(1ULL << bit)), QNT_TIER_avxvnni);
}

static qnt_tier best_tier_of_machine(const json_t *machine) {
    qnt_x86_cpuid cpuid = {0};
    const json_t *names = json_object_get(machine, "cpuid");
    for (size_t i = 0; i < json_array_size(names); i++)
        cpuid = toggled(cpuid, json_string_value(json_array_get(names, i)));
    if (json_is_true(json_object_get(machine, "osxsave")))
        cpuid = toggled(cpuid, "osxsave");
    return best_tier(cpuid, (uint64_t)json_integer_value(json_object_get(machine, "xcr0")));
}

TEST(field_cases_get_their_vector_width) {
    static const int bits[QNT_TIER_COUNT] = {[QNT_TIER_sse4] = 128,
                                             [QNT_TIER_avx2] = 256,
                                             [QNT_TIER_avxvnni] = 256,
                                             [QNT_TIER_avx512] = 512,
                                             [QNT_TIER_avx512vnni] = 512};
    json_t *one = field_case("dispatch-needs-os-state");
    const json_t *machines = json_object_get(one, "machines");
    const json_t *widths = json_object_get(json_object_get(one, "expected"), "widest_vector_bits");
    assert_true(json_array_size(machines) > 0);
    for (size_t i = 0; i < json_array_size(machines); i++)
        assert_int_equal(bits[best_tier_of_machine(json_array_get(machines, i))],
                         json_integer_value(json_array_get(widths, i)));
    json_decref(one);
}
