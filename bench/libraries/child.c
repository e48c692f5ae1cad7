#include "bench/libraries/child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void *child_memory(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void child_memory_free(void *memory, size_t bytes) {
    if (memory)
        munmap(memory, bytes);
}

void child_restart_clock(void) { alarm(120); }

static _Noreturn void become_child(void (*work)(void *), void *context) {
    /* The parent's handlers would remove the parent's unfinished outputs. */
    const int fatal[] = {SIGALRM, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        signal(fatal[i], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(STDERR_FILENO, STDOUT_FILENO);
    child_restart_clock();
    work(context);
    _exit(0);
}

bool child_run(void (*work)(void *context), void *context, const char **cause, failure *why) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0)
        become_child(work, context);
    if (child < 0)
        return failed_errno(why, "cannot start a process");
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    *cause = number == SIGALRM ? "no answer in two minutes"
             : number          ? strsignal(number)
                               : "it ended the process";
    return (number != SIGKILL && number != SIGTERM && number != SIGINT) ||
           failed(why, "a timing process was stopped from outside (%s)", *cause);
}
