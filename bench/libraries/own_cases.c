#include "bench/libraries/own_cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/job.h"
#include "bench/libraries/child.h"
#include "bench/libraries/own_job.h"
#include "support/text.h"

/* What a workload points to. */
typedef struct own_entry {
    bench_case source;
    own_config config;
    char kernel[LIBRARY_MAX_NAME + 1];
    const bench_library *library; /* the last that has it */
} own_entry;

typedef struct own_list {
    bench_workload *workloads;
    own_entry *entries;
    size_t count;
} own_list;

/* Slashes divide a row's name, and JSON holds only UTF-8. */
static void name_kernel(const char *name, char *kernel) {
    const size_t size = strlen(name);
    memcpy(kernel, name, size + 1);
    for (size_t at = 0, length = 0; at < size; at += length ? length : 1) {
        uint32_t character = 0;
        length = utf8_decode(name + at, size - at, &character);
        if (!length || character == '/')
            kernel[at] = '_';
    }
}

static own_entry *find_entry(const own_list *list, const char *kernel, size_t size) {
    for (own_entry *entry = list->entries; entry < list->entries + list->count; entry++) {
        if (entry->config.declared->size == size && strcmp(entry->kernel, kernel) == 0)
            return entry;
    }
    return NULL;
}

static bool add_case(own_list *list, const bench_library *library, own_config config, failure *why) {
    const size_t size = config.declared->size;
    own_entry *entry = &list->entries[list->count];
    name_kernel(config.declared->name, entry->kernel);
    own_entry *earlier = find_entry(list, entry->kernel, size);
    if (earlier && earlier->library == library)
        return failed(why, "%s: two cases are named '%s' and have the size %zu", library->path, entry->kernel,
                      size);
    (earlier ? earlier : entry)->library = library;
    if (earlier)
        return true;
    entry->config = config;
    entry->source = (bench_case){entry->kernel, own_set_up, &entry->config, .flags = BENCH_OWN};
    bench_workload *workload = &list->workloads[list->count++];
    *workload = (bench_workload){
        .family = "own", .source = &entry->source, .size.dims = {size}, .tiers = 1U << QNT_TIER_scalar};
    snprintf(workload->label, sizeof workload->label, "%zu", size);
    return true;
}

static bool matches(const bench_workload *workload, const char *const *globs, size_t count) {
    char name[BENCH_NAME_SIZE];
    bench_row_name(workload, "own", name);
    return bench_name_matches(globs, count, workload->family, name);
}

static bool apply_filters(own_list *list, const string_list *filters, const char *path, failure *why) {
    for (size_t i = 0; i < filters->count; i++) {
        bool any = false;
        for (size_t k = 0; k < list->count; k++)
            any |= matches(&list->workloads[k], &filters->items[i], 1);
        if (!any)
            return failed(why, "no case matches '%s'; 'quantkern bench --list %s' names them",
                          filters->items[i], path);
    }
    size_t kept = 0;
    for (size_t k = 0; k < list->count; k++) {
        if (!filters->count || matches(&list->workloads[k], filters->items, filters->count))
            list->workloads[kept++] = list->workloads[k];
    }
    list->count = kept;
    return true;
}

bool select_own_workloads(const bench_library *libraries, size_t library_count, void *handle,
                          const workload_request *request, bench_workload **workloads, size_t *count,
                          failure *why) {
    if (request->tier || request->awkward)
        return failed(why, "%s is for quantkern's cases, and %s has its own",
                      request->tier ? "--isa" : "--awkward", libraries->path);
    size_t most = 1;
    for (size_t i = 0; i < library_count; i++)
        most += libraries[i].facts->case_count;
    own_list list = {.workloads = *workloads = calloc(most, sizeof(bench_workload) + sizeof(own_entry))};
    if (!list.workloads)
        return failed_memory(why);
    list.entries = (own_entry *)(list.workloads + most);
    bool ok = true;
    for (const bench_library *library = libraries; library < libraries + library_count; library++) {
        for (size_t i = 0; ok && i < library->facts->case_count; i++)
            ok = add_case(&list, library, (own_config){&library->facts->cases[i], handle}, why);
    }
    ok = ok && apply_filters(&list, &request->filters, libraries[library_count - 1].path, why);
    *count = list.count;
    return ok;
}

bool load_own_workloads(bench_library *library, const workload_request *request, bench_workload **workloads,
                        size_t *count, failure *why) {
    if (!input_open(&library->file, library->path, why) || !library_inspect(library, why))
        return false;
    if (!library->facts->case_count)
        return failed(why, "%s is a build of libquantkern: time it with its own command, or with 'compare'",
                      library->path);
    void *handle = library_load_copy(library, why);
    return handle && select_own_workloads(library, 1, handle, request, workloads, count, why);
}

typedef struct own_trial {
    bench_task task;
    bool finished;
} own_trial;

static void try_once(void *context) {
    own_trial *trial = context;
    uint64_t digest = 0;
    if (bench_task_open(&trial->task) == BENCH_READY)
        bench_task_check(&trial->task, &digest);
    bench_task_close(&trial->task);
    trial->finished = true;
}

bool own_workload_survives(const bench_workload *workload, bench_buffers *buffers, failure *why) {
    own_trial *trial = child_memory(sizeof *trial);
    if (!trial)
        return failed_memory(why);
    trial->task = (bench_task){.source = workload->source,
                               .size = &workload->size,
                               .tier = qnt_tier_name(QNT_TIER_scalar),
                               .buffers = buffers};
    char name[BENCH_NAME_SIZE];
    bench_row_name(workload, "own", name);
    const char *cause = NULL;
    const bool ok =
        child_run(try_once, trial, &cause, why) && (trial->finished || failed(why, "%s: %s", name, cause));
    child_memory_free(trial, sizeof *trial);
    return ok;
}
