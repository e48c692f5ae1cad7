#include "support/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct output_file {
    char *path;      /* as the user gave it */
    char *target;    /* with links followed */
    char *temporary; /* NULL unless such a file exists */
    bool syncs;
    FILE *stream;
    output_file *next;
};

/* SIGBUS comes when a mapped input shrinks while it is read. */
static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGBUS, SIGABRT};
enum { FATAL_SIGNAL_COUNT = sizeof fatal_signals / sizeof *fatal_signals };

/* Changed only while those signals are held back. Pool threads never take them. */
static output_file *unfinished;

static void remove_unfinished_and_die(int number) {
    for (const output_file *output = unfinished; output; output = output->next)
        if (output->temporary)
            unlink(output->temporary);
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_signals(void) {
    for (size_t i = 0; i < FATAL_SIGNAL_COUNT; i++) {
        struct sigaction action;
        /* A signal that is ignored, as under nohup, stays so. */
        if (sigaction(fatal_signals[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        action = (struct sigaction){.sa_handler = remove_unfinished_and_die};
        sigfillset(&action.sa_mask);
        sigaction(fatal_signals[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a file size limit becomes an ordinary write error */
}

static sigset_t hold_signals(void) {
    sigset_t held;
    sigset_t before;
    sigemptyset(&held);
    for (size_t i = 0; i < FATAL_SIGNAL_COUNT; i++)
        sigaddset(&held, fatal_signals[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return before;
}

static void allow_signals(const sigset_t *before) { pthread_sigmask(SIG_SETMASK, before, NULL); }

static bool cannot_write(const output_file *output, failure *why) {
    return failed_errno(why, "%s: cannot write", output->path);
}

/* The name does not grow from the target's, which may already be as long as names get. */
static int create_temporary(output_file *output) {
    static unsigned serial;
    const char *slash = strrchr(output->target, '/');
    const int folder_length = slash ? (int)(slash + 1 - output->target) : 0;
    for (;;) {
        char *name;
        if (asprintf(&name, "%.*s.quantkern-%ld-%u.tmp", folder_length, output->target, (long)getpid(),
                     serial++) < 0)
            return -1;
        const int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            output->temporary = name;
            return descriptor;
        }
        const int cause = errno;
        free(name);
        errno = cause;
        if (cause != EEXIST)
            return -1;
    }
}

static int open_descriptor(output_file *output) {
    struct stat old;
    const bool exists = stat(output->path, &old) == 0;
    if (!exists && (errno != ENOENT || output->path[0] == '\0'))
        return -1;
    if (exists && !S_ISREG(old.st_mode))
        return open(output->path, O_WRONLY | O_CLOEXEC);
    if (exists && access(output->path, W_OK) != 0)
        return -1;
    output->syncs = exists;
    output->target = exists ? realpath(output->path, NULL) : strdup(output->path);
    if (!output->target)
        return -1;

    const sigset_t before = hold_signals();
    const int descriptor = create_temporary(output);
    allow_signals(&before);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

output_file *output_open(const char *path, failure *why) {
    output_file *output = calloc(1, sizeof *output);
    char *copy = strdup(path);
    if (!output || !copy) {
        free(output);
        free(copy);
        failed_memory(why);
        return NULL;
    }
    output->path = copy;
    catch_signals();
    const sigset_t before = hold_signals();
    output->next = unfinished;
    unfinished = output;
    allow_signals(&before);

    const int descriptor = open_descriptor(output);
    output->stream = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (output->stream)
        return output;
    cannot_write(output, why);
    if (descriptor >= 0)
        close(descriptor);
    output_discard(output);
    return NULL;
}

FILE *output_stream(output_file *output) { return output->stream; }

bool output_write(output_file *output, const void *bytes, size_t size, failure *why) {
    return size == 0 || fwrite(bytes, 1, size, output->stream) == size || cannot_write(output, why);
}

bool output_write_at(output_file *output, uint64_t offset, const void *bytes, size_t size, failure *why) {
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pwrite(fileno(output->stream), (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (errno == ESPIPE)
            return failed(why, "%s: cannot write this output to a pipe or a terminal; name a file",
                          output->path);
        else if (errno != EINTR)
            return cannot_write(output, why);
    }
    return true;
}

bool output_reserve(output_file *output, uint64_t size, failure *why) {
#ifdef __linux__
    /* posix_fallocate would write the whole file where the file system has no such call. */
    if (output->temporary && fallocate(fileno(output->stream), 0, 0, (off_t)size) != 0 &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        return cannot_write(output, why);
#else
    (void)output, (void)size, (void)why;
#endif
    return true;
}

void output_skip_sync(output_file *output) { output->syncs = false; }

static bool finish_writing(output_file *output, failure *why) {
    if (fflush(output->stream) != 0)
        return cannot_write(output, why);
    if (ferror(output->stream))
        return failed(why, "%s: cannot write all of the file", output->path);
    /* Only an old file can be lost to a power cut, so only then is the disk waited for. */
    if (output->syncs && fsync(fileno(output->stream)) != 0 && errno != EINVAL)
        return cannot_write(output, why);
    const bool closed = fclose(output->stream) == 0;
    output->stream = NULL;
    return closed || cannot_write(output, why);
}

static bool put_in_place(output_file *output, failure *why) {
    if (output->temporary && rename(output->temporary, output->target) != 0)
        return cannot_write(output, why);
    free(output->temporary);
    output->temporary = NULL;
    return true;
}

bool output_commit_all(output_file *const *outputs, size_t count, failure *why) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = finish_writing(outputs[i], why);
    const sigset_t before = hold_signals();
    for (size_t i = 0; i < count; i++) {
        ok = ok && put_in_place(outputs[i], why);
        output_discard(outputs[i]);
    }
    allow_signals(&before);
    return ok;
}

bool output_commit(output_file *output, failure *why) { return output_commit_all(&output, 1, why); }

void output_discard(output_file *output) {
    if (!output)
        return;
    if (output->stream)
        fclose(output->stream);
    const sigset_t before = hold_signals();
    if (output->temporary)
        unlink(output->temporary);
    output_file **link = &unfinished;
    while (*link != output)
        link = &(*link)->next;
    *link = output->next;
    allow_signals(&before);
    free(output->temporary);
    free(output->target);
    free(output->path);
    free(output);
}

bool output_save(const char *path, const void *bytes, size_t size, failure *why) {
    output_file *output = output_open(path, why);
    if (output && output_write(output, bytes, size, why))
        return output_commit(output, why);
    output_discard(output);
    return false;
}
