#include "bench/libraries/library.h"

#include <ctype.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __ELF__
#include <link.h>
#endif

#include "bench/libraries/child.h"
#include "quantkern/cases.h"
#include "quantkern/isa.h"

typedef struct inspection {
    const bench_library *library;
    bool finished, ok;
    failure why;
    library_facts facts;
} inspection;

bool is_shared_library(const input_file *file) {
    return file->size >= 4 &&
           (memcmp(file->bytes, "\177ELF", 4) == 0 || memcmp(file->bytes, "\xCF\xFA\xED\xFE", 4) == 0 ||
            memcmp(file->bytes, "\xCA\xFE\xBA\xBE", 4) == 0);
}

void *library_load_copy(const bench_library *library, failure *why) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/quantkern-XXXXXX", folder && *folder ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    const size_t size = library->file.size;
    const bool copied = file && fwrite(library->file.bytes, 1, size, file) == size && fclose(file) == 0;
    void *handle = copied ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!copied)
        failed_errno(why, "%s: cannot copy it to %s", library->path, path);
    else if (!handle)
        failed(why, "%s: cannot load a copy of it: %s", library->path, dlerror());
    if (descriptor >= 0)
        unlink(path);
    return handle;
}

/* The loader appends to its list, so what follows the copy was loaded for it. */
static void find_dependency(void *handle, library_facts *facts) {
#ifdef __ELF__
    struct link_map *map = NULL;
    if (dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) == 0 && map->l_next)
        snprintf(facts->dependency, sizeof facts->dependency, "%s", map->l_next->l_name);
#else
    (void)handle, (void)facts;
#endif
}

static bool list_cases(__typeof__(qnt_cases) *declare, library_facts *facts, failure *why) {
    uint32_t version = 0;
    const qnt_case *cases = declare(&version, &facts->case_count);
    if (version > QNT_CASES_VERSION)
        return failed(why, "its cases have version %u, which is newer than this release takes (%d)", version,
                      QNT_CASES_VERSION);
    if (!cases || !facts->case_count || facts->case_count > LIBRARY_MAX_CASES)
        return failed(why, "it declares %zu cases, and should have 1 to %d", cases ? facts->case_count : 0,
                      LIBRARY_MAX_CASES);
    for (size_t i = 0; i < facts->case_count; i++) {
        const char *name = cases[i].name;
        if (!name || !*name || strlen(name) > LIBRARY_MAX_NAME)
            return failed(why, "case %zu needs a name of 1 to %d bytes", i + 1, LIBRARY_MAX_NAME);
        if (!cases[i].set_up || !cases[i].call)
            return failed(why, "the case '%s' needs both a set-up and a call", name);
        snprintf(facts->cases[i].name, sizeof facts->cases[i].name, "%s", name);
        facts->cases[i].size = cases[i].size;
    }
    return true;
}

/* The loader cannot list symbols, but their names are in the file. So try each that ends as one of ours. */
static bool find_prefix(const input_file *file, void *handle, library_facts *facts) {
    static const char name[] = "qnt_set_isa";
    const char *start = (const char *)file->bytes, *end = start + file->size;
    for (const char *at = start; (at = memmem(at, (size_t)(end - at), name, sizeof name)); at++) {
        for (size_t length = 0; length < sizeof facts->prefix; length++) {
            const char *symbol = at - length;
            if (dlsym(handle, symbol)) {
                memcpy(facts->prefix, symbol, length);
                return true;
            }
            if (symbol == start || !(isalnum((unsigned char)symbol[-1]) || symbol[-1] == '_'))
                break;
        }
    }
    return false;
}

static void list_tiers(void *handle, library_facts *facts) {
    char symbol[sizeof facts->prefix + 32];
    snprintf(symbol, sizeof symbol, "%sqnt_supported_isa", facts->prefix);
    __typeof__(qnt_supported_isa) *tier = (__typeof__(tier))dlsym(handle, symbol);
    for (size_t i = 0; tier && i < LIBRARY_MAX_TIERS && tier(i); i++)
        snprintf(facts->tiers[facts->tier_count++], sizeof *facts->tiers, "%s", tier(i));
}

static bool find_facts(const bench_library *library, library_facts *facts, failure *why) {
    void *handle = library_load_copy(library, why);
    if (!handle)
        return false;
    find_dependency(handle, facts);
    __typeof__(qnt_cases) *declare = (__typeof__(declare))dlsym(handle, "qnt_cases");
    if (declare)
        return list_cases(declare, facts, why) || failed_in(why, "%s", library->path);
    if (!find_prefix(&library->file, handle, facts))
        return failed(why, "%s: not a build of libquantkern, and it has no QNT_CASES; see quantkern/cases.h",
                      library->path);
    list_tiers(handle, facts);
    return true;
}

static void inspect(void *context) {
    inspection *job = context;
    job->ok = find_facts(job->library, &job->facts, &job->why);
    job->finished = true;
}

static bool await_facts(inspection *job, library_facts *facts, failure *why) {
    const char *cause = NULL;
    if (!child_run(inspect, job, &cause, why))
        return false;
    if (!job->finished)
        return failed(why, "%s: crashed while loading, so it may be damaged (%s)", job->library->path, cause);
    *facts = job->facts;
    return job->ok || failed(why, "%s", job->why.message);
}

bool library_inspect(bench_library *library, failure *why) {
    if (!is_shared_library(&library->file))
        return failed(why, "%s: not a shared library", library->path);
    inspection *job = child_memory(sizeof *job);
    library->facts = calloc(1, sizeof *library->facts);
    if (job)
        job->library = library;
    const bool ok = job && library->facts ? await_facts(job, library->facts, why) : failed_memory(why);
    child_memory_free(job, sizeof *job);
    return ok;
}

void library_close(bench_library *library) {
    input_close(&library->file);
    free(library->facts);
    library->facts = NULL;
}
