#include "support/mapping.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <unistd.h>

#include "support/staging.h"
#include "support/text.h"

#define SHRANK "the file shrank or became unreadable while it was being read"

struct mapping {
    void *bytes;
    struct stat status;
    char *path;
    char *last_words; /* made ahead, since a signal handler cannot */
    LIST_ENTRY(mapping) links;
};

/* No thread reads a mapped file while it holds the lock, so the handler of such a fault may take it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, mapping) mappings;
static struct sigaction earlier_action;
static failure closed_short;

static void on_bus_error(int number, siginfo_t *fault, void *context) {
    (void)context;
    pthread_mutex_lock(&lock);
    for (const mapping *file = LIST_FIRST(&mappings); file; file = LIST_NEXT(file, links)) {
        if ((uintptr_t)fault->si_addr - (uintptr_t)file->bytes < (size_t)file->status.st_size) {
            staging_abandon();
            (void)!write(STDERR_FILENO, file->last_words, strlen(file->last_words));
            _exit(2);
        }
    }
    sigaction(number, &earlier_action, NULL);
    pthread_mutex_unlock(&lock);
    raise(number);
}

static void catch_bus_errors(void) {
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    struct sigaction before;
    sigfillset(&action.sa_mask);
    if (sigaction(SIGBUS, &action, &before) == 0 && before.sa_sigaction != on_bus_error)
        earlier_action = before;
}

static char *last_words_for(const char *path) {
    char *words = NULL;
    size_t size;
    FILE *text = open_memstream(&words, &size);
    if (!text)
        return NULL;
    fputs(isatty(STDERR_FILENO) ? "\r\033[Kquantkern: " : "quantkern: ", text); /* over any progress line */
    text_print(text, path);
    fputs(": " SHRANK "\n", text);
    fclose(text);
    return words;
}

static void release(mapping *file) {
    free(file->last_words);
    free(file->path);
    free(file);
}

mapping *mapping_open(const char *path, int descriptor, const struct stat *status) {
    mapping *file = malloc(sizeof *file);
    if (!file)
        return NULL;
    *file = (mapping){
        .bytes = MAP_FAILED, .status = *status, .path = strdup(path), .last_words = last_words_for(path)};
    if (file->path && file->last_words)
        file->bytes = mmap(NULL, (size_t)status->st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (file->bytes == MAP_FAILED) {
        release(file);
        return NULL;
    }
    pthread_mutex_lock(&lock);
    catch_bus_errors();
    LIST_INSERT_HEAD(&mappings, file, links);
    pthread_mutex_unlock(&lock);
    return file;
}

const uint8_t *mapping_bytes(const mapping *file) { return file->bytes; }

static bool is_whole(const mapping *file, failure *why) {
    struct stat now;
    const bool shrank = stat(file->path, &now) == 0 && now.st_dev == file->status.st_dev &&
                        now.st_ino == file->status.st_ino && now.st_size < file->status.st_size;
    return !shrank || failed(why, "%s: " SHRANK, file->path);
}

void mapping_close(mapping *file) {
    pthread_mutex_lock(&lock);
    is_whole(file, &closed_short);
    LIST_REMOVE(file, links);
    pthread_mutex_unlock(&lock);
    munmap(file->bytes, (size_t)file->status.st_size);
    release(file);
}

bool mappings_stayed_whole(failure *why) {
    pthread_mutex_lock(&lock);
    bool ok = !closed_short.message[0] || failed(why, "%s", closed_short.message);
    for (const mapping *file = LIST_FIRST(&mappings); ok && file; file = LIST_NEXT(file, links))
        ok = is_whole(file, why);
    pthread_mutex_unlock(&lock);
    return ok;
}
