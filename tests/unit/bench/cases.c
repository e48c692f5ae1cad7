/* The benchmark cases, and the checks that come before any timing. */
#include "bench/timing/measurement.h"
#include "dispatch/dispatch.h"
#include "tests/unit/testing.h"

static bench_values values;
static bench_buffers buffers;

static void assert_timed(const char *kernel) {
    for (const bench_family *const *family = bench_families; *family; family++) {
        for (size_t i = 0; i < (*family)->count; i++) {
            const bench_case *source = &(*family)->cases[i];
            if (!(source->flags & BENCH_AWKWARD) && bench_case_covers(source, kernel))
                return;
        }
    }
    fail_msg("no case in bench/cases/ times %s", kernel);
}

#define ASSERT_TIMED(family, name, type) assert_timed(#name);
TEST(every_kernel_is_timed){QNT_KERNELS(ASSERT_TIMED)}

TEST(a_case_covers_whole_names_only) {
    const bench_case source = {.kernel = "first", .covers = "second  third"};
    assert_true(bench_case_covers(&source, "first") && bench_case_covers(&source, "second") &&
                bench_case_covers(&source, "third"));
    assert_false(bench_case_covers(&source, "sec") || bench_case_covers(&source, "thirds"));
}

static bench_workload *select_all(bench_purpose purpose, size_t *count) {
    bench_workload *workloads = NULL;
    assert_true(bench_select(&(bench_selection){.purpose = purpose}, &workloads, count));
    assert_true(*count > 0);
    return workloads;
}

TEST(names_are_unique) {
    for (bench_purpose purpose = BENCH_FOR_TIMING; purpose <= BENCH_FOR_AWKWARD; purpose++) {
        size_t count = 0;
        bench_workload *workloads = select_all(purpose, &count);
        json_t *seen = json_object();
        for (size_t i = 0; i < count; i++) {
            char name[BENCH_NAME_SIZE];
            bench_row_name(&workloads[i], "tier", name);
            if (json_object_get(seen, name) || strchr(workloads[i].label, '/'))
                fail_msg("%s is repeated, or has a slash in its size", name);
            json_object_set_new(seen, name, json_true());
        }
        json_decref(seen);
        free(workloads);
    }
}

static uint64_t digest_on(const bench_workload *workload, qnt_tier tier) {
    bench_task task = {.source = workload->source,
                       .size = &workload->size,
                       .tier = qnt_tier_name(tier),
                       .buffers = &buffers};
    uint64_t digest = 0, again = 0;
    if (bench_task_open(&task) != BENCH_READY || bench_task_check(&task, &digest) != BENCH_READY ||
        bench_task_check(&task, &again) != BENCH_READY || again != digest)
        fail_msg("%s/%s/%s fails, or cannot be repeated: %s", workload->source->kernel, task.tier,
                 workload->label, task.failure);
    bench_task_close(&task);
    return digest;
}

TEST(each_case_runs_and_agrees_with_scalar) {
    assert_true(bench_buffers_open(&buffers, &values, 0));
    for (bench_purpose purpose = BENCH_FOR_AWKWARD; purpose <= BENCH_FOR_PAIRING; purpose++) {
        size_t count = 0;
        bench_workload *workloads = select_all(purpose, &count);
        for (const bench_workload *workload = workloads; workload < workloads + count; workload++) {
            const bool smallest = workload == workloads || workload[-1].source != workload->source;
            const qnt_tier best = (qnt_tier)(31 - __builtin_clz(workload->tiers));
            if (smallest && digest_on(workload, best) != digest_on(workload, QNT_TIER_scalar))
                fail_msg("%s/%s differs from scalar", workload->source->kernel, workload->label);
        }
        free(workloads);
    }
    bench_buffers_close(&buffers);
}

static qnt_status write_tier_name(void *state) {
    char *output = *(char **)state;
    output[0] = qnt_isa()[1];
    return QNT_OK;
}

static bench_call *set_up_wrong(bench_job *job) {
    *(void **)bench_state(job, sizeof(void *)) = bench_output(job, QNT_INT8, 1);
    return write_tier_name;
}

TEST(a_wrong_output_is_not_timed) {
    if (!qnt_supported_isa(1))
        skip();
    assert_true(bench_buffers_open(&buffers, &values, 0));
    const bench_workload workload = {.family = "f",
                                     .source = &(bench_case){.kernel = "wrong", .set_up = set_up_wrong},
                                     .size = {.name = "1", .dims = {1}},
                                     .label = "1",
                                     .tiers = qnt_detect_tiers()};
    timed_case timed;
    failure why;
    assert_false(
        measure_workload(&(measurement_rules){.buffers = &buffers, .peers = &(peer_set){0}, .quick = true},
                         &workload, &timed, &why));
    assert_non_null(strstr(why.message, "differs from scalar"));
    assert_int_equal(json_array_size(timed.rows), 0);
    json_decref(timed.rows);
    bench_buffers_close(&buffers);
}

/* A limit that skipped bytes would be too high, and one that overran would not be a limit of this case. */
TEST(the_limit_writes_its_bytes_and_no_others) {
    enum { READ = 40 * 1024, WRITTEN = 10 * 1024 + 512, LINE = 64 };
    static _Alignas(LINE) uint8_t input[READ], output[WRITTEN + LINE];
    limit_traffic traffic = {.input = input, .output = output, .bytes_read = READ, .bytes_written = WRITTEN};
    limit_tune(&traffic);
    for (traffic.method.streams = 1; traffic.method.streams <= 8; traffic.method.streams *= 2) {
        memset(output, 0, sizeof output);
        limit_repeat(&traffic, 1);
        for (size_t at = 0; at < sizeof output; at += LINE)
            assert_int_equal(output[at] != 0, at < WRITTEN);
    }
}
