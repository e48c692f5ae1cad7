/* A shared library to time: a build of libquantkern, or one that declares cases of its own. */
#ifndef QNT_BENCH_LIBRARIES_LIBRARY_H
#define QNT_BENCH_LIBRARIES_LIBRARY_H

#include "support/input.h"

enum { LIBRARY_MAX_CASES = 4096, LIBRARY_MAX_NAME = 80, LIBRARY_MAX_TIERS = 16 };

typedef struct declared_case {
    char name[LIBRARY_MAX_NAME + 1];
    size_t size;
} declared_case;

typedef struct library_facts {
    char dependency[256]; /* the first other library that loading it brought in, or "" */
    /* Of a build of libquantkern. */
    char prefix[128]; /* of its symbols */
    char tiers[LIBRARY_MAX_TIERS][32];
    size_t tier_count;
    /* Of any other library, which has at least one case. */
    declared_case cases[LIBRARY_MAX_CASES];
    size_t case_count;
} library_facts;

typedef struct bench_library {
    const char *path;
    input_file file;
    library_facts *facts;
} bench_library;

bool is_shared_library(const input_file *file);

/* Finds the facts of the open file. It is loaded in another process, where a damaged one does no harm. */
bool library_inspect(bench_library *library, failure *why);

/* Gives a handle for dlsym. One path opened twice is one library, so each call loads a copy of the file. */
void *library_load_copy(const bench_library *library, failure *why);

/* Also takes a zeroed struct. */
void library_close(bench_library *library);

#endif
