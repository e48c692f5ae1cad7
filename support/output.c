#include "support/output.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/descriptors.h"
#include "support/mapping.h"
#include "support/paths.h"
#include "support/staging.h"

struct output_file {
    char *path;
    FILE *stream;    /* NULL while the file holds no descriptor */
    staging *place;  /* NULL for a device or a pipe, which is written directly */
    char *temporary; /* NULL while the new file has no name */
    bool finished, replaces;
    struct stat old; /* the owner and mode to keep, if it replaces */
    bool in_order;   /* a pipe or the like, for which output_write_at gathers its bytes in `spool` */
    int spool;
};

static size_t open_streams;

static bool cannot_write(const output_file *output, failure *why) {
    return failed_errno(why, "%s: cannot write", output->path);
}

/* ---- Opening ---- */

typedef struct proc_path {
    char text[32];
} proc_path;

static proc_path path_of_descriptor(int descriptor) {
    proc_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* A file without a name goes with the process, however that ends. Not every file system has them. */
static int create_unnamed(const char *folder, mode_t mode) {
#ifdef O_TMPFILE
    const int descriptor = open(*folder ? folder : ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor < 0 || access(path_of_descriptor(descriptor).text, F_OK) == 0)
        return descriptor;
    close(descriptor); /* it could not be named later */
#else
    (void)folder, (void)mode;
#endif
    return -1;
}

static int create_new_file(output_file *output) {
    const mode_t mode = output->replaces ? 0600 : 0666;
    char *folder = path_beside(output->path, "");
    output->place = folder ? staging_join(folder) : NULL;
    const int descriptor = output->place ? create_unnamed(folder, mode) : -1;
    free(folder);
    if (descriptor >= 0 || !output->place)
        return descriptor;
    output->temporary = staging_new_path(output->place);
    return output->temporary ? open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode) : -1;
}

static int use_directly(output_file *output, int descriptor) {
    struct stat status;
    output->in_order = descriptor >= 0 && fstat(descriptor, &status) == 0 && !S_ISCHR(status.st_mode) &&
                       !S_ISBLK(status.st_mode);
    return descriptor;
}

static int open_descriptor(output_file *output) {
    const int inherited = descriptor_named(output->path);
    if (inherited >= 0)
        return use_directly(output, descriptor_take(inherited));
    struct stat entry;
    if (lstat(output->path, &entry) != 0)
        return errno == ENOENT && output->path[0] ? create_new_file(output) : -1;
    output->replaces = stat(output->path, &output->old) == 0; /* a dangling link has nothing to lose */
    if (output->replaces && !S_ISREG(output->old.st_mode)) {
        output->replaces = false;
        return use_directly(output, open(output->path, O_WRONLY | O_CLOEXEC));
    }
    if (S_ISLNK(entry.st_mode)) { /* the link's owner gets a file that is as private as its target */
        output->old.st_uid = entry.st_uid;
        output->old.st_mode |= S_IWUSR;
    } else if (access(output->path, W_OK) != 0) {
        return -1;
    }
    return create_new_file(output);
}

static bool attach_stream(output_file *output, int descriptor, failure *why) {
    output->stream = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (output->stream) {
        open_streams++;
        return true;
    }
    cannot_write(output, why);
    if (descriptor >= 0)
        close(descriptor);
    return false;
}

output_file *output_open(const char *path, failure *why) {
    output_file *output = malloc(sizeof *output);
    char *copy = strdup(path);
    if (!output || !copy) {
        free(output);
        free(copy);
        failed_memory(why);
        return NULL;
    }
    *output = (output_file){.path = copy, .spool = -1};
    signal(SIGXFSZ, SIG_IGN); /* a file size limit becomes an ordinary write error */
    if (attach_stream(output, open_descriptor(output), why))
        return output;
    output_discard(output);
    return NULL;
}

/* ---- Doing without a descriptor ---- */

static bool close_stream(output_file *output) {
    const bool closed = fclose(output->stream) == 0;
    output->stream = NULL;
    open_streams--;
    return closed;
}

static bool flush(output_file *output, failure *why) {
    if (fflush(output->stream) != 0)
        return cannot_write(output, why);
    return !ferror(output->stream) || failed(why, "%s: cannot write all of the file", output->path);
}

static bool give_name(output_file *output) {
    if (!output->place || output->temporary)
        return true;
    output->temporary = staging_new_path(output->place);
    return output->temporary && linkat(AT_FDCWD, path_of_descriptor(fileno(output->stream)).text, AT_FDCWD,
                                       output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

static int reopen(const output_file *output) { return open(output->temporary, O_WRONLY | O_CLOEXEC); }

/* Descriptors are kept while they are plentiful, because network file systems upload at every close. */
static bool descriptors_are_scarce(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) != 0 || open_streams > limit.rlim_cur / 4;
}

/* ---- Writing ---- */

FILE *output_stream(output_file *output) { return output->stream; }

static bool write_failed(const output_file *output, const void *bytes, size_t size, failure *why) {
    if (errno == EFAULT) /* the bytes are of an input that has shrunk, and reading them reports that */
        (void)((const volatile char *)bytes)[size - 1];
    if (errno == ESPIPE)
        return failed(why, "%s: cannot write this output to a terminal; name a file", output->path);
    return cannot_write(output, why);
}

bool output_write(output_file *output, const void *bytes, size_t size, failure *why) {
    return size == 0 || fwrite(bytes, 1, size, output->stream) == size ||
           write_failed(output, bytes, size, why);
}

static int spool_of(output_file *output) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const char *folder = getenv("TMPDIR");
    char *name;
    if (output->spool < 0 &&
        asprintf(&name, "%s/quantkern-XXXXXX", folder && *folder ? folder : "/tmp") >= 0) {
        output->spool = mkstemp(name);
        if (output->spool >= 0)
            unlink(name);
        free(name);
    }
    const int spool = output->spool;
    pthread_mutex_unlock(&lock);
    return spool;
}

static bool write_all_at(int descriptor, uint64_t offset, const char *bytes, size_t size) {
    for (size_t done = 0; descriptor >= 0 && done < size;) {
        const ssize_t count = pwrite(descriptor, bytes + done, size - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return descriptor >= 0;
}

bool output_write_at(output_file *output, uint64_t offset, const void *bytes, size_t size, failure *why) {
    if (output->in_order)
        return write_all_at(spool_of(output), offset, bytes, size) ||
               write_failed(output, bytes, size, why) ||
               failed_in(why, "in TMPDIR, where an output waits for its pipe");
    const int descriptor = output->stream ? fileno(output->stream) : reopen(output);
    const bool ok = write_all_at(descriptor, offset, bytes, size) || write_failed(output, bytes, size, why);
    if (!output->stream && descriptor >= 0 && close(descriptor) != 0 && ok)
        return cannot_write(output, why);
    return ok;
}

bool output_reserve(output_file *output, uint64_t size, failure *why) {
    if (!output->place || !output->stream)
        return true;
#ifdef __linux__
    /* posix_fallocate would write the whole file where the file system has no such call. */
    if (fallocate(fileno(output->stream), 0, 0, (off_t)size) != 0 &&
        (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        return cannot_write(output, why);
#else
    (void)size;
#endif
    return !descriptors_are_scarce() ||
           (flush(output, why) && ((give_name(output) && close_stream(output)) || cannot_write(output, why)));
}

/* ---- Finishing ---- */

static bool send_spool(output_file *output, failure *why) {
    char piece[1 << 16];
    for (ssize_t count; output->spool >= 0 && (count = read(output->spool, piece, sizeof piece)) != 0;) {
        if (count < 0)
            return cannot_write(output, why);
        if (!output_write(output, piece, (size_t)count, why))
            return false;
    }
    return true;
}

static void keep_owner_and_mode(int descriptor, const struct stat *old) {
    mode_t mode = old->st_mode & 0777;
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0 && fchown(descriptor, (uid_t)-1, old->st_gid) != 0)
        mode &= 0707 | (mode & 07) << 3; /* another group gets no more than everyone had */
    fchmod(descriptor, mode);
}

bool output_finish(output_file *output, failure *why) {
    if (output->finished)
        return true;
    if (!(output->stream || attach_stream(output, reopen(output), why)) || !send_spool(output, why) ||
        !flush(output, why))
        return false;
    if (!give_name(output))
        return cannot_write(output, why);
    /* Only an old file can be lost to a power cut, so only then is the disk waited for. */
    if (output->replaces) {
        keep_owner_and_mode(fileno(output->stream), &output->old);
        if (fsync(fileno(output->stream)) != 0 && errno != EINVAL)
            return cannot_write(output, why);
    }
    output->finished = close_stream(output);
    return output->finished || cannot_write(output, why);
}

static bool put_in_place(output_file *output, failure *why) {
    if (output->temporary && rename(output->temporary, output->path) != 0)
        return cannot_write(output, why);
    free(output->temporary);
    output->temporary = NULL;
    return true;
}

bool output_commit_all(output_file *const *outputs, size_t count, failure *why) {
    bool ok = mappings_stayed_whole(why);
    for (size_t i = 0; ok && i < count; i++)
        ok = output_finish(outputs[i], why);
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
        close_stream(output);
    if (output->spool >= 0)
        close(output->spool);
    if (output->temporary)
        unlink(output->temporary);
    staging_leave(output->place);
    free(output->temporary);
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
