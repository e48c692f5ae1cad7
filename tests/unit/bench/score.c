/* The card's arithmetic, and how it fits machines that are not at hand. */
#include <math.h>

#include "bench/score/rounds.h"
#include "tests/unit/testing.h"

static const double mib = 1 << 20, gib = 1 << 30;

static double cost_of(const char *name) {
    size_t i = 0;
    while (strcmp(score_rows[i].name, name) != 0)
        assert_true(++i < SCORE_ROW_COUNT);
    return score_rows[i].cost(score_rows[i].model);
}

TEST(the_networks_have_their_known_sizes) {
    size_t layers = 0;
    for (size_t i = 0; i < RESNET_SHAPES; i++)
        layers += convolutions[i].count;
    assert_int_equal(layers, 53);
    assert_int_equal(lround(cost_of("resnet50") / 2 * 1e3), 4087);
    /* Their parameters, less embeddings, head and norms. */
    assert_int_equal(llround(cost_of("llama_1b_prompt") / 2 * 1e9), 973078528);
    assert_int_equal(llround(cost_of("llama_8b_prompt") / 2 * 1e9), 6979321856);
    assert_int_equal(llround(cost_of("llama_8b_generation") * 1e9), 6979321856 / 256 * 144);
}

TEST(the_pools_outgrow_the_caches_and_spare_the_memory) {
    assert_true(work_pool_bytes((work_machine){0, 16 * gib, 8}) == 256 * mib);
    assert_true(work_pool_bytes((work_machine){480 * mib, 16 * gib, 2}) == 1920 * mib);
    assert_true(work_pool_bytes((work_machine){2400 * mib, 768 * gib, 384}) == 4 * gib);
    assert_true(work_pool_bytes((work_machine){mib, 768 * mib, 4}) == 128 * mib);
}

TEST(a_slow_machine_does_less_in_a_round) {
    assert_int_equal(work_shrink(100e9, 20), 1);
    assert_int_equal(work_shrink(2e9, 20), 32);
    assert_int_equal(work_shrink(1, 20), 1024);
    assert_int_equal(work_outputs(&(score_work){.shrink = 1}, 14336), 14336);
    assert_int_equal(work_outputs(&(score_work){.shrink = 1024}, 512), 16);
}

TEST(every_tier_has_its_limits) {
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
#define IS_TIER(name) QNT_IF_NATIVE(name, || tier == QNT_TIER_##name)
        const peak_loops peaks = peak_loops_of(tier);
        assert_int_equal(peaks.int8.run && peaks.float32.run, false QNT_TIERS(IS_TIER));
        if (peaks.int8.run && peaks.float32.run && (qnt_detect_tiers() >> tier & 1)) {
            peaks.int8.run(4);
            peaks.float32.run(4);
        }
    }
}

TEST(a_run_is_disturbed_if_few_rounds_were_calm_in_both_columns) {
    round_loops loops[20];
    for (size_t i = 0; i < 20; i++)
        loops[i] = (round_loops){{{i < 6 ? 105 : 150, i ? 104 : 100}, {210, 200}}};
    assert_int_equal(rounds_judge(loops, 20).calm_rounds, 6);
    assert_false(rounds_judge(loops, 20).disturbed);
    for (size_t i = 0; i < 3; i++)
        loops[i].columns[ALL_CORES].typical = 400;
    assert_true(rounds_judge(loops, 20).disturbed);
}
