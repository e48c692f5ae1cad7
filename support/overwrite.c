#include "support/overwrite.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct file_identity {
    dev_t device;
    ino_t inode;
    const char *path;
} file_identity;

static bool identify(const char *path, file_identity *file) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *file = (file_identity){status.st_dev, status.st_ino, path};
    return true;
}

static int by_identity(const void *first, const void *second) {
    const file_identity *a = first;
    const file_identity *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

bool outputs_spare_inputs(const char *const *outputs, size_t output_count, const char *const *inputs,
                          size_t input_count, failure *why) {
    file_identity *existing = calloc(output_count + 1, sizeof *existing);
    if (!existing)
        return failed_memory(why);
    size_t count = 0;
    for (size_t i = 0; i < output_count; i++)
        count += identify(outputs[i], &existing[count]);
    qsort(existing, count, sizeof *existing, by_identity);

    bool ok = true;
    for (size_t i = 0; ok && count > 0 && i < input_count; i++) {
        file_identity input;
        const file_identity *output =
            identify(inputs[i], &input) ? bsearch(&input, existing, count, sizeof input, by_identity) : NULL;
        if (output)
            ok =
                failed(why,
                       "the output %.900s is the same file as the input %.900s; name another output, or give "
                       "--force to replace it",
                       output->path, input.path);
    }
    free(existing);
    return ok;
}
