#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/input.h"
#include "support/output.h"
#include "support/overwrite.h"
#include "support/pool.h"
#include "tests/unit/files/scratch.h"

enum { FILE_LIMIT = 32, MANY = 100, LARGE = 1 << 17 };

typedef struct file_name {
    char text[16];
} file_name;

static file_name numbered(size_t number) {
    file_name name;
    snprintf(name.text, sizeof name.text, "%u", (unsigned)number);
    return name;
}

static void assert_holds(const char *path, const void *bytes, size_t size) {
    failure why;
    input_file input;
    assert_true(input_open(&input, path, &why));
    assert_int_equal(input.size, size);
    assert_memory_equal(input.bytes, bytes, size);
    input_close(&input);
}

static void write_half(void *outputs, size_t index, size_t worker) {
    (void)worker;
    failure why;
    output_write_at(((output_file **)outputs)[index / 2], index % 2, &(uint8_t){(uint8_t)index}, 1, &why);
}

TEST_IN_SCRATCH_FOLDER(more_files_than_descriptors) {
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &before), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){FILE_LIMIT, before.rlim_max}), 0);
    failure why;
    output_file *outputs[2 * MANY];
    input_file inputs[MANY];
    for (size_t i = 0; i < MANY; i++) {
        write_text(numbered(i).text, "old");
        assert_true(input_open(&inputs[i], numbered(i).text, &why));
        outputs[i] = output_open(numbered(i).text, &why);
        assert_true(outputs[i] && output_reserve(outputs[i], 2, &why));
        output_file *streamed = outputs[MANY + i] = output_open(numbered(MANY + i).text, &why);
        assert_true(streamed && output_write(streamed, &i, sizeof i, &why) && output_finish(streamed, &why));
    }
    qnt_threads threads = pool_start(4);
    threads.parallel_for(threads.context, COUNT(outputs), write_half, outputs);
    pool_stop(&threads);
    assert_holds("99", "old", 3);
    assert_int_not_equal(access("199", F_OK), 0);

    assert_true(output_commit_all(outputs, COUNT(outputs), &why));
    for (size_t i = 0; i < MANY; i++) {
        assert_memory_equal(inputs[i].bytes, "old", 3);
        input_close(&inputs[i]);
        assert_holds(numbered(i).text, (uint8_t[]){(uint8_t)(2 * i), (uint8_t)(2 * i + 1)}, 2);
        assert_holds(numbered(MANY + i).text, &i, sizeof i);
    }
    assert_int_equal(count_entries(), COUNT(outputs));
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &before), 0);
}

static void finish_one_and_wait(int ready) {
    failure why;
    output_file *output = output_open("waiting", &why);
    if (output && output_finish(output, &why) && write(ready, "", 1) == 1)
        pause();
    _exit(1);
}

static pid_t start_waiting_writer(void) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0)
        finish_one_and_wait(ends[1]);
    close(ends[1]);
    assert_int_equal(read(ends[0], &(char){0}, 1), 1);
    close(ends[0]);
    return child;
}

static void end(pid_t child, int number) {
    kill(child, number);
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == number);
}

TEST_IN_SCRATCH_FOLDER(the_next_run_clears_up_after_a_killed_one_but_not_a_live_one) {
    const pid_t child = start_waiting_writer();
    write_text("other", "new");
    const size_t while_alive = count_entries();
    end(child, SIGKILL);
    assert_int_equal(while_alive, 2);
    write_text("other", "newer");
    assert_int_equal(count_entries(), 1);
}

TEST_IN_SCRATCH_FOLDER(a_fatal_signal_removes_finished_outputs) {
    end(start_waiting_writer(), SIGTERM);
    assert_int_equal(count_entries(), 0);
}

typedef enum shrunk_use { READ_IT, COPY_IT, READ_ITS_LAST_PAGE } shrunk_use;

static int use_shrunk_input(shrunk_use use) {
    static const char zeros[LARGE];
    failure why;
    input_file input;
    output_file *output = output_open("out", &why);
    if (!freopen("said", "w", stderr) || !output || !output_save("in\033", zeros, LARGE, &why) ||
        !input_open(&input, "in\033", &why) ||
        truncate("in\033", use == READ_ITS_LAST_PAGE ? LARGE - 9 : 9) != 0)
        return 1;
    if (use == COPY_IT)
        return output_write_at(output, 0, input.bytes, LARGE, &why);
    if (!output_write(output, &(uint8_t){input.bytes[LARGE - 1]}, 1, &why))
        return 1;
    input_close(&input);
    return !output_commit(output, &why) && strstr(why.message, "in\033: the file shrank") ? 3 : 1;
}

TEST_IN_SCRATCH_FOLDER(an_input_that_shrinks_is_named_and_gives_no_output) {
    for (shrunk_use use = READ_IT; use <= READ_ITS_LAST_PAGE; use++) {
        fflush(NULL);
        const pid_t child = fork();
        if (child == 0)
            _exit(use_shrunk_input(use));
        int status = 0;
        waitpid(child, &status, 0);
        assert_true(WIFEXITED(status));
        assert_int_equal(WEXITSTATUS(status), use == READ_ITS_LAST_PAGE ? 3 : 2);
        static const char said[] =
            "quantkern: in\\x1b: the file shrank or became unreadable while it was being read\n";
        assert_holds("said", said, use == READ_ITS_LAST_PAGE ? 0 : strlen(said));
        assert_int_equal(count_entries(), 2);
    }
}

TEST_IN_SCRATCH_FOLDER(an_input_is_known_under_any_name) {
    write_text("a", "a");
    write_text("b", "b");
    write_text("old", "old");
    assert_int_equal(symlink("b", "soft") | link("b", "hard") | symlink(".", "here"), 0);
    const char *const inputs[] = {"a", NULL, "absent", "/dev/null", "b"};
    failure why;
    const char *const others[] = {"new", "absent", NULL, "/dev/null", "old"};
    assert_true(outputs_spare_inputs(others, COUNT(others), inputs, COUNT(inputs), &why));
    const char *const same[] = {"b", "./b", "soft", "hard", "here/here/b"};
    for (size_t i = 0; i < COUNT(same); i++) {
        assert_false(outputs_spare_inputs((const char *[]){"old", same[i]}, 2, inputs, COUNT(inputs), &why));
        assert_true(strstr(why.message, same[i]) && strstr(why.message, "input b;"));
        assert_non_null(strstr(why.message, "--force"));
    }
}
