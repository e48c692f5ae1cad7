#include "support/progress.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "support/pool.h"
#include "tests/unit/testing.h"

static void advance_by_one(void *job, size_t index, size_t worker) {
    (void)job, (void)index, (void)worker;
    progress_advance(1);
}

static bool appears(int terminal, const char *wanted) {
    char seen[4096] = {0};
    for (size_t size = 0; !strstr(seen, wanted);) {
        if (poll(&(struct pollfd){.fd = terminal, .events = POLLIN}, 1, 20000) != 1)
            return false;
        const ssize_t count = read(terminal, seen + size, sizeof seen - 1 - size);
        if (count <= 0)
            return false;
        size += (size_t)count;
    }
    return true;
}

TEST(the_line_adds_up_all_threads_and_moves_while_nobody_calls) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const int real_stderr = dup(STDERR_FILENO);
    dup2(open(ptsname(terminal), O_WRONLY | O_NOCTTY), STDERR_FILENO);
    setenv("TERM", "xterm", 1);

    progress_show(1000, 4000, "work");
    qnt_threads threads = pool_start(4);
    threads.parallel_for(threads.context, 2000, advance_by_one, NULL);
    pool_stop(&threads);
    const bool moved = appears(terminal, " 75% work (0:");
    progress_clear();
    const bool erased = appears(terminal, "\r\033[K");

    dup2(real_stderr, STDERR_FILENO);
    assert_true(moved);
    assert_true(erased);
}
