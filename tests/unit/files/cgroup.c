#include "support/cgroup.h"

#include "tests/unit/files/scratch.h"

#define MOUNTS "sys/fs/cgroup/"

TEST_IN_SCRATCH_FOLDER(version_2_takes_the_tightest_of_a_group_and_its_parents) {
    assert_true(cgroup_cpu_limit(".") == SIZE_MAX);
    put("proc/self/cgroup", "0::/jobs/a:b\n");
    put(MOUNTS "jobs/a:b/cpu.max", "max 100000\n");
    put(MOUNTS "jobs/other/cpu.max", "100000 100000\n");
    assert_true(cgroup_cpu_limit(".") == SIZE_MAX);
    put(MOUNTS "jobs/a:b/cpu.max", "400000 50000\n");
    assert_int_equal(cgroup_cpu_limit("."), 8);
    put(MOUNTS "jobs/cpu.max", "250000 100000\n");
    assert_int_equal(cgroup_cpu_limit("."), 3);
    put("proc/self/cgroup", "0::/\n");
    put(MOUNTS "cpu.max", "1000 100000\n");
    assert_int_equal(cgroup_cpu_limit("."), 1);
}

TEST_IN_SCRATCH_FOLDER(version_1_finds_a_containers_group_at_the_top) {
    put("proc/self/cgroup",
        "5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n1:name=systemd:/docker/1f\nbroken\n0::/\n");
    put(MOUNTS "cpu/cpu.cfs_period_us", "100000\n");
    put(MOUNTS "cpu/cpu.cfs_quota_us", "-1\n");
    assert_true(cgroup_cpu_limit(".") == SIZE_MAX);
    put(MOUNTS "cpu/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(cgroup_cpu_limit("."), 2);
    put(MOUNTS "cpu/cpu.cfs_period_us", "0\n");
    assert_true(cgroup_cpu_limit(".") == SIZE_MAX);
}
