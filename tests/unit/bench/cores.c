/* The choice of a CPU's fastest cores, on made-up copies of sysfs. */
#include "bench/machine/cores.h"

#include "tests/unit/files/scratch.h"

#ifdef __linux__

static void rate(const char *measure, const char *const ratings[8]) {
    for (int core = 0; core < 8; core++) {
        char path[128];
        snprintf(path, sizeof path, "sys/devices/system/cpu/cpu%d/%s", core, measure);
        put(path, ratings[core]);
    }
}

static void assert_choice(unsigned allowed, unsigned expected, int expected_first) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int core = 0; core < 8; core++) {
        if (allowed >> core & 1)
            CPU_SET(core, &cores);
    }
    assert_int_equal(cores_choose_fastest(".", &cores), expected_first);
    for (int core = 0; core < 8; core++)
        assert_int_equal(CPU_ISSET(core, &cores) != 0, expected >> core & 1);
}

TEST_IN_SCRATCH_FOLDER(cores_of_one_kind_all_stay) {
    assert_choice(0xFE, 0xFE, 1);
    rate("cpufreq/cpuinfo_max_freq",
         (const char *[]){"4700", "5100", "4900", "4700", "4800", "", "x", "4650"});
    assert_choice(0xFF, 0xFF, 0);
}

TEST_IN_SCRATCH_FOLDER(little_cores_go_and_one_core_gives_the_identity) {
    rate("cpu_capacity", (const char *[]){"414", "414", "414", "414", "980", "980", "1024\n", "1024\n"});
    assert_choice(0xFF, 0xF0, 6);
    assert_choice(0x13, 0x10, 4);
    assert_choice(0x0C, 0x0C, 2);
}

TEST_IN_SCRATCH_FOLDER(intel_lists_its_performance_cores) {
    put("sys/devices/cpu_core/cpus", "1-2,6,4000-9999\n");
    assert_choice(0xFF, 0x46, 1);
    assert_choice(0x30, 0x30, 4);
}

TEST_IN_SCRATCH_FOLDER(dense_cores_differ_only_in_their_clock) {
    rate("cpufreq/cpuinfo_max_freq",
         (const char *[]){"3300", "3300", "5100", "5100", "3300", "3300", "3300", "3300"});
    assert_choice(0xFF, 0x0C, 2);
}

#endif

TEST(some_core_is_left) { assert_true(cores_keep_to_fastest() >= 1); }
