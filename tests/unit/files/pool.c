#include "support/pool.h"
#include "support/input.h"
#include "tests/unit/files/scratch.h"

enum { WORKERS = 4, MOST_TASKS = 200 };

/* Plain counters, so that ThreadSanitizer sees any two tasks that share an index or a worker. */
typedef struct task_counts {
    size_t by_index[MOST_TASKS], by_worker[WORKERS];
} task_counts;

static void count_task(void *job, size_t index, size_t worker) {
    task_counts *counts = job;
    counts->by_index[index]++;
    counts->by_worker[worker]++;
}

TEST(every_index_runs_once) {
    for (size_t workers = 1; workers <= WORKERS; workers++) {
        qnt_threads threads = pool_start(workers);
        for (size_t count = 0; count <= MOST_TASKS; count++) {
            task_counts counts = {0};
            threads.parallel_for(threads.context, count, count_task, &counts);
            for (size_t index = 0; index < MOST_TASKS; index++)
                assert_int_equal(counts.by_index[index], index < count);
            size_t total = 0;
            for (size_t worker = 0; worker < threads.workers; worker++)
                total += counts.by_worker[worker];
            assert_int_equal(total, count);
        }
        pool_stop(&threads);
    }
}

static void write_own_index(void *output, size_t index, size_t worker) {
    (void)worker;
    failure why;
    output_write_at(output, index, &(uint8_t){(uint8_t)index}, 1, &why);
}

TEST_IN_SCRATCH_FOLDER(threads_share_an_output_that_appears_at_the_end) {
    const char *path = "out";
    failure why;
    output_file *output = output_open(path, &why);
    assert_non_null(output);
    qnt_threads threads = pool_start(WORKERS);
    threads.parallel_for(threads.context, MOST_TASKS, write_own_index, output);
    pool_stop(&threads);
    assert_int_not_equal(access(path, F_OK), 0);
    assert_true(output_commit(output, &why));

    input_file input;
    assert_true(input_open(&input, path, &why));
    assert_int_equal(input.size, MOST_TASKS);
    for (size_t i = 0; i < MOST_TASKS; i++)
        assert_int_equal(input.bytes[i], i);
    input_close(&input);
    assert_int_equal(count_entries(), 1);
}
