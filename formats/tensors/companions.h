/* Carries a model's config, tokenizer and other small files from its folder to a converted model's. */
#ifndef QNT_FORMATS_TENSORS_COMPANIONS_H
#define QNT_FORMATS_TENSORS_COMPANIONS_H

#include "formats/tensors/checkpoint.h"

typedef struct companion {
    char *from, *to; /* a subfolder's end with a slash */
    bool is_config;
    bool made; /* of a subfolder */
} companion;

/* All zeros is none. */
typedef struct companion_list {
    companion *items;
    size_t count;
    json_t *left_out; /* the names of other copies of the weights */
} companion_list;

/* An index has companions only if a config lies beside it, and then none in subfolders: its folder may be
 * anything, such as the user's downloads. */
bool companions_list(companion_list *list, const checkpoint *source, const char *folder, failure *why);

bool companions_hold_config(const companion_list *list);

/* Makes a subfolder, or writes a file that is still to be committed. *output is NULL for a subfolder. */
bool companion_begin(companion *item, const checkpoint *source, const json_t *quantization,
                     output_file **output, failure *why);

/* Also removes the subfolders that it made and that are empty. */
void companions_free(companion_list *list);

#endif
