#include "support/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/mapping.h"
#include "support/text.h"

/* An endless stream must end in a message before it has used up the machine's memory. */
#define STREAM_LIMIT ((size_t)1 << 30)

static bool read_stream(input_file *input, int descriptor, failure *why) {
    uint8_t *bytes = NULL;
    for (size_t capacity = 0;;) {
        if (input->size == STREAM_LIMIT)
            return failed(why, "a pipe or device must hold less than %s; save it as a file first",
                          format_size(STREAM_LIMIT).text);
        if (input->size == capacity) {
            capacity = capacity ? 2 * capacity : 65536;
            bytes = realloc(bytes, capacity);
            if (!bytes)
                return failed_memory(why);
            input->bytes = bytes;
        }
        const ssize_t count = read(descriptor, bytes + input->size, capacity - input->size);
        if (count == 0)
            return true;
        if (count > 0)
            input->size += (size_t)count;
        else if (errno != EINTR)
            return failed_errno(why, "cannot read");
    }
}

static bool load(input_file *input, const char *path, int descriptor, failure *why) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return failed_errno(why, "cannot read");
    if (S_ISREG(status.st_mode) && status.st_size > 0) {
        input->mapped = mapping_open(path, descriptor, &status);
        if (input->mapped) {
            input->bytes = mapping_bytes(input->mapped);
            input->size = (size_t)status.st_size;
            return true;
        }
        if (errno != ENODEV)
            return failed_errno(why, "cannot map");
    }
    return read_stream(input, descriptor, why);
}

bool input_open(input_file *input, const char *path, failure *why) {
    *input = (input_file){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return failed_errno(why, "%s: cannot open", path);
    const bool loaded = load(input, path, descriptor, why);
    close(descriptor);
    if (loaded)
        return true;
    input_close(input);
    return failed_in(why, "%s", path);
}

static void advise(const void *part, size_t size, int advice) {
    const size_t lead = (uintptr_t)part % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)((uintptr_t)part - lead), lead + size, advice);
}

void input_prepare(const void *part, size_t size) {
#ifdef MADV_POPULATE_READ
    enum { WORTH_A_CALL = 1 << 17 };
    if (size >= WORTH_A_CALL)
        advise(part, size, MADV_POPULATE_READ);
#else
    (void)part, (void)size;
#endif
}

void input_release(const input_file *input, const void *part, size_t size) {
    if (input->mapped && size > 0)
        advise(part, size, MADV_DONTNEED);
}

void input_close(input_file *input) {
    if (input->mapped)
        mapping_close(input->mapped);
    else
        free((void *)input->bytes);
    *input = (input_file){0};
}
