/* The types that a user gives some of a GGUF model's tensors. */
#ifndef QNT_MODELS_GGUF_OVERRIDES_H
#define QNT_MODELS_GGUF_OVERRIDES_H

#include <regex.h>

#include "quantkern/tensor.h"
#include "support/failure.h"

/* All zeros is none. */
typedef struct type_choice {
    bool given;
    qnt_type type;
} type_choice;

/* One of ggml's block types, or f32, f16 or bf16, in any letter case. */
bool type_choice_parse(type_choice *choice, const char *name, failure *why);

typedef struct type_pattern {
    const char *text; /* borrowed: "REGEX=TYPE" */
    regex_t regex;
    type_choice choice;
    struct type_pattern *next;
} type_pattern;

/* Adds to the end of a list, which starts as NULL. */
bool type_patterns_add(type_pattern **list, const char *text, failure *why);

bool type_pattern_matches(const type_pattern *pattern, const char *name);

void type_patterns_free(type_pattern *list);

#endif
