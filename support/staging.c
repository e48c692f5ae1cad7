#include "support/staging.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A hidden folder holds numbered files, and a lock that the system drops when its owner dies. */
#define HIDDEN_PREFIX ".quantkern-unfinished-"
#define LOCK_NAME "lock"

enum { OPEN_FOLDER = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };

struct staging {
    char *folder;
    char *hidden; /* NULL until a file needs it */
    int descriptor, lock;
    size_t users, files;
    staging *next;
};

/* Changed only while the fatal signals are held back. Other threads never take them. */
static staging *places;

/* ---- This run's own files ---- */

/* Without snprintf or readdir, which a signal handler may not call. */
static void remove_hidden(const staging *place) {
    if (!place->hidden)
        return;
    for (size_t number = 0; number < place->files; number++) {
        char name[24] = {0};
        char *start = &name[sizeof name - 1];
        for (size_t rest = number; rest > 0 || !*start; rest /= 10)
            *--start = (char)('0' + rest % 10);
        unlinkat(place->descriptor, start, 0);
    }
    unlinkat(place->descriptor, LOCK_NAME, 0);
    close(place->lock); /* NFS keeps a name for a file that is open */
    close(place->descriptor);
    rmdir(place->hidden);
}

void staging_abandon(void) {
    for (const staging *place = places; place; place = place->next)
        remove_hidden(place);
}

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGABRT};
enum { FATAL_SIGNAL_COUNT = sizeof fatal_signals / sizeof *fatal_signals };

static void abandon_and_die(int number) {
    staging_abandon();
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void) {
    for (size_t i = 0; i < FATAL_SIGNAL_COUNT; i++) {
        struct sigaction action;
        /* A signal that is ignored, as under nohup, stays so. */
        if (sigaction(fatal_signals[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        action = (struct sigaction){.sa_handler = abandon_and_die};
        sigfillset(&action.sa_mask);
        sigaction(fatal_signals[i], &action, NULL);
    }
}

sigset_t hold_signals(void) {
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    for (size_t i = 0; i < FATAL_SIGNAL_COUNT; i++)
        sigaddset(&held, fatal_signals[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return before;
}

void allow_signals(const sigset_t *before) { pthread_sigmask(SIG_SETMASK, before, NULL); }

/* Fails with ENOENT if another run took the folder for a dead one's before it was locked. */
static bool lock_hidden(staging *place, const char *hidden) {
    place->descriptor = open(hidden, OPEN_FOLDER);
    if (place->descriptor < 0)
        return false;
    place->lock = openat(place->descriptor, LOCK_NAME, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (place->lock >= 0) {
        flock(place->lock, LOCK_EX); /* where there are no locks, no other run can take it either */
        if (faccessat(place->descriptor, LOCK_NAME, F_OK, 0) == 0)
            return true;
        close(place->lock);
    }
    close(place->descriptor);
    return false;
}

static bool make_hidden(staging *place) {
    for (;;) {
        char *hidden;
        if (asprintf(&hidden, "%s" HIDDEN_PREFIX "XXXXXX", place->folder) < 0)
            return false;
        const bool made = mkdtemp(hidden) != NULL;
        if (made && lock_hidden(place, hidden)) {
            place->hidden = hidden;
            return true;
        }
        const int cause = errno;
        if (made)
            rmdir(hidden);
        free(hidden);
        errno = cause;
        if (!made || cause != ENOENT)
            return false;
    }
}

char *staging_new_path(staging *place) {
    const sigset_t before = hold_signals();
    char *path = NULL;
    if ((place->hidden || make_hidden(place)) && asprintf(&path, "%s/%zu", place->hidden, place->files++) < 0)
        path = NULL;
    allow_signals(&before);
    return path;
}

/* ---- What killed runs left ---- */

static void empty_if_unlocked(DIR *hidden) {
    const int lock = openat(dirfd(hidden), LOCK_NAME, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0) {
        for (const struct dirent *entry; (entry = readdir(hidden));)
            if (entry->d_name[strspn(entry->d_name, "0123456789")] == '\0')
                unlinkat(dirfd(hidden), entry->d_name, 0);
        unlinkat(dirfd(hidden), LOCK_NAME, 0);
    }
    close(lock);
}

static void remove_if_dead(int parent, const char *name) {
    const int descriptor = openat(parent, name, OPEN_FOLDER);
    if (descriptor < 0)
        return;
    DIR *hidden = fdopendir(descriptor);
    if (!hidden) {
        close(descriptor);
        return;
    }
    empty_if_unlocked(hidden);
    closedir(hidden);
    unlinkat(parent, name, AT_REMOVEDIR); /* a live run's is not empty */
}

static void sweep(const char *folder) {
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strncmp(entry->d_name, HIDDEN_PREFIX, strlen(HIDDEN_PREFIX)) == 0)
            remove_if_dead(dirfd(listing), entry->d_name);
    closedir(listing);
}

/* ---- Sharing one among a folder's outputs ---- */

staging *staging_join(const char *folder) {
    for (staging *place = places; place; place = place->next) {
        if (strcmp(place->folder, folder) == 0) {
            place->users++;
            return place;
        }
    }
    staging *place = malloc(sizeof *place);
    char *copy = strdup(folder);
    if (!place || !copy) {
        free(place);
        free(copy);
        return NULL;
    }
    sweep(folder);
    catch_signals();
    const sigset_t before = hold_signals();
    *place = (staging){.folder = copy, .users = 1, .next = places};
    places = place;
    allow_signals(&before);
    return place;
}

void staging_leave(staging *place) {
    if (!place || --place->users > 0)
        return;
    const sigset_t before = hold_signals();
    remove_hidden(place);
    staging **link = &places;
    while (*link != place)
        link = &(*link)->next;
    *link = place->next;
    allow_signals(&before);
    free(place->hidden);
    free(place->folder);
    free(place);
}
