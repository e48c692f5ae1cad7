#include "support/progress.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "support/text.h"

enum { PERCENT_COLUMNS = 5, REDRAW_MILLISECONDS = 100 };

/* stderr's own lock would guard these too, but ThreadSanitizer does not see it. */
static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
static bool checked, enabled, showing;
static int64_t drawn_at;

static bool on_terminal(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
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
static void draw(uint64_t done, uint64_t total, const char *label) {
    const size_t columns = terminal_columns();
    char shown[256];
    snprintf(shown, sizeof shown, "%s", label);
    for (size_t length = strlen(shown); length > 0 && PERCENT_COLUMNS + text_width(shown) >= columns;)
        shown[--length] = '\0';
    fprintf(stderr, "\r%3d%% ", done < total ? (int)(100.0 * (double)done / (double)total) : 100);
    text_print(stderr, shown);
    fputs("\033[K", stderr);
    showing = true;
    drawn_at = milliseconds_now();
}

void progress_show(uint64_t done, uint64_t total, const char *label) {
    flockfile(stderr);
    pthread_mutex_lock(&state_lock);
    if (!checked)
        enabled = on_terminal();
    checked = true;
    if (enabled && (!showing || milliseconds_now() - drawn_at >= REDRAW_MILLISECONDS))
        draw(done, total, label);
    pthread_mutex_unlock(&state_lock);
    funlockfile(stderr);
}

void progress_clear(void) {
    flockfile(stderr);
    pthread_mutex_lock(&state_lock);
    if (showing)
        fputs("\r\033[K", stderr);
    showing = false;
    pthread_mutex_unlock(&state_lock);
    funlockfile(stderr);
}
