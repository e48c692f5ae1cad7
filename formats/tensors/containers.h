/* The table of containers. */
#ifndef QNT_FORMATS_TENSORS_CONTAINERS_H
#define QNT_FORMATS_TENSORS_CONTAINERS_H

#include "formats/tensors/container.h"

const container *container_of_content(const input_file *input, failure *why);

/* By the suffix; NULL if none has it. */
const container *container_of_path(const char *path);

#endif
