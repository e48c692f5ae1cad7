#include "support/progress.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "support/text.h"

enum { PERCENT_COLUMNS = 5, REDRAW_MILLISECONDS = 250 };

static pthread_once_t checked = PTHREAD_ONCE_INIT;
static bool enabled;

static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    uint64_t done, total;
    char label[256];
    int64_t started_at;
    bool showing, ticking;
} state;

/* stderr's own lock would guard the state too, but ThreadSanitizer does not see it. */
static void lock(void) {
    flockfile(stderr);
    pthread_mutex_lock(&state_lock);
}

static void unlock(void) {
    pthread_mutex_unlock(&state_lock);
    funlockfile(stderr);
}

static void before_fork(void) { pthread_mutex_lock(&state_lock); }

static void after_fork(void) { pthread_mutex_unlock(&state_lock); }

static void check_terminal(void) {
    const char *terminal = getenv("TERM");
    enabled = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    if (enabled)
        pthread_atfork(before_fork, after_fork, after_fork);
}

static bool on_terminal(void) {
    pthread_once(&checked, check_terminal);
    return enabled;
}

static int64_t milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static size_t terminal_columns(void) {
    struct winsize window;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col : 80;
}

/* A line that wraps could not be erased, so the label is cut to fit. */
static void draw(void) {
    const int seconds = (int)((milliseconds_now() - state.started_at) / 1000);
    char elapsed[32] = "";
    if (seconds > 0)
        snprintf(elapsed, sizeof elapsed, " (%d:%02d)", seconds / 60, seconds % 60);
    const size_t columns = terminal_columns();
    char shown[sizeof state.label];
    memcpy(shown, state.label, sizeof shown);
    for (size_t length = strlen(shown);
         length > 0 && PERCENT_COLUMNS + text_width(shown) + strlen(elapsed) >= columns;)
        shown[--length] = '\0';
    fprintf(stderr, "\r%3d%% ",
            state.done < state.total ? (int)(100.0 * (double)state.done / (double)state.total) : 100);
    text_print(stderr, shown);
    fprintf(stderr, "%s\033[K", elapsed);
}

static void *tick(void *unused) {
    for (bool ticking = true; ticking;) {
        nanosleep(&(struct timespec){.tv_nsec = REDRAW_MILLISECONDS * 1000000L}, NULL);
        lock();
        ticking = state.ticking = state.showing;
        if (ticking)
            draw();
        unlock();
    }
    return unused;
}

/* Signals are for the thread that owns the output files. */
static bool start_ticking(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_t thread;
    const bool started = pthread_create(&thread, NULL, tick, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

static void keep_showing(void) {
    if (!state.started_at)
        state.started_at = milliseconds_now();
    if (!state.showing || !state.ticking)
        draw();
    state.showing = true;
    state.ticking = state.ticking || start_ticking();
}

void progress_show(uint64_t done, uint64_t total, const char *label) {
    if (!on_terminal())
        return;
    lock();
    state.done = done;
    state.total = total;
    snprintf(state.label, sizeof state.label, "%s", label);
    keep_showing();
    unlock();
}

void progress_advance(uint64_t amount) {
    if (!on_terminal())
        return;
    lock();
    state.done += amount;
    if (state.total > 0)
        keep_showing();
    unlock();
}

void progress_clear(void) {
    lock();
    if (state.showing)
        fputs("\r\033[K", stderr);
    state.showing = false;
    unlock();
}
