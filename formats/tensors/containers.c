#include "formats/tensors/containers.h"

#include "support/paths.h"

/* In the order of sniffing. safetensors has no magic number, so it comes last. */
#define CONTAINERS(X) X(npy) X(npz) X(gguf) X(safetensors)

#define DECLARATION(name) extern const container name##_container;
#define ROW(name) &name##_container,
#define LISTED(name) " ." #name

CONTAINERS(DECLARATION)
static const container *const containers[] = {CONTAINERS(ROW) NULL};

const container *container_of_content(const input_file *input, failure *why) {
    for (const container *const *row = containers; *row; row++)
        if ((*row)->sniff(input))
            return *row;
    if (input->size == 0)
        failed(why, "the file is empty");
    else if (starts_with(input, "version https://git-lfs"))
        failed(why, "this is a Git LFS pointer, not the data; fetch that with 'git lfs pull'");
    else
        failed(why, "%s a tensor file:" CONTAINERS(LISTED), input->size <= 8 ? "too short for" : "not");
    return NULL;
}

const container *container_of_path(const char *path) {
    const container *const *row = containers;
    while (*row && !path_has_suffix(path, (*row)->suffix))
        row++;
    return *row;
}
