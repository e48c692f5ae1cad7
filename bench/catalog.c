#include "bench/catalog.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/families.h"
#include "dispatch/dispatch.h"

#define DECLARE_FAMILY(family) extern const bench_family bench_family_##family;
#define LIST_FAMILY(family) &bench_family_##family,
BENCH_FAMILIES(DECLARE_FAMILY)
const bench_family *const bench_families[] = {BENCH_FAMILIES(LIST_FAMILY) NULL};

#define LIST_KERNEL(family, name, type) #name,
static const char *const kernels[] = {QNT_KERNELS(LIST_KERNEL) NULL};

static const bench_size standard_sizes[] = {
    {.name = "4Ki", .dims = {4 * (size_t)BENCH_KI}},
    {.name = "64Ki", .dims = {64 * (size_t)BENCH_KI}},
    {.name = "1Mi", .dims = {BENCH_MI}},
    {.name = "64Mi", .dims = {64 * (size_t)BENCH_MI}, .large = true},
    {0},
};
enum { IN_CACHE_SIZES = 2 };

static const bench_size awkward_sizes[] = {
    {.name = "16", .dims = {16}},
    {.name = "64", .dims = {64}},
    {.name = "79", .dims = {79}},
    {.name = "256", .dims = {256}},
    {.name = "1023", .dims = {1023}},
    {.name = "4Ki-unaligned", .dims = {4 * (size_t)BENCH_KI}, .misaligned = true},
    {.name = "64Ki-nan", .dims = {64 * (size_t)BENCH_KI}, .data = BENCH_NAN},
    {.name = "64Ki-relu", .dims = {64 * (size_t)BENCH_KI}, .data = BENCH_RELU},
    {.name = "4Ki-subnormal", .dims = {4 * (size_t)BENCH_KI}, .data = BENCH_SUBNORMAL},
    {0},
};

bool bench_case_covers(const bench_case *source, const char *kernel) {
    const size_t length = strlen(kernel);
    for (const char *word = source->covers; word && *word; word += strspn(word, " ")) {
        const size_t word_length = strcspn(word, " ");
        if (word_length == length && memcmp(word, kernel, length) == 0)
            return true;
        word += word_length;
    }
    return strcmp(source->kernel, kernel) == 0;
}

/* The latest of a tier and its ancestors whose code the case runs. */
static qnt_tier code_tier(const bench_case *source, qnt_tier tier) {
    qnt_tier latest = qnt_tier_vocabulary(tier);
    for (size_t i = 0; kernels[i]; i++) {
        const qnt_tier code = qnt_code_tier(kernels[i], tier);
        if (code > latest && bench_case_covers(source, kernels[i]))
            latest = code;
    }
    return latest;
}

void bench_row_name(const bench_workload *workload, const char *runner, char name[BENCH_NAME_SIZE]) {
    snprintf(name, BENCH_NAME_SIZE, "%s/%s/%s", workload->source->kernel, runner, workload->label);
}

bool bench_name_matches(const char *const *globs, size_t count, const char *family, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (fnmatch(globs[i], family, 0) == 0 || fnmatch(globs[i], name, FNM_LEADING_DIR) == 0)
            return true;
    }
    return false;
}

static bool filter_names_size(const bench_selection *selection, const bench_size *size) {
    for (size_t i = 0; i < selection->filter_count; i++) {
        const char *found = strstr(selection->filters[i], size->name);
        if (found && found > selection->filters[i] && strchr("/*", found[-1]) &&
            strchr(":*", found[strlen(size->name)]))
            return true;
    }
    return false;
}

static bool wants_size(const bench_selection *selection, const bench_case *source, const bench_size *sizes,
                       size_t index) {
    const bool standard = sizes == standard_sizes;
    if (filter_names_size(selection, &sizes[index]) || index == 0)
        return true;
    if (standard && (source->flags & BENCH_IN_CACHE) && index >= IN_CACHE_SIZES)
        return false;
    if (selection->purpose == BENCH_FOR_PAIRING)
        return !sizes[index].large && (!selection->quick || index < IN_CACHE_SIZES);
    return !sizes[index].large || !selection->quick || (source->flags & BENCH_HEADLINE);
}

static const bench_size *sizes_for(const bench_selection *selection, const bench_case *source) {
    const bool awkward_case = source->flags & BENCH_AWKWARD;
    if (selection->purpose == BENCH_FOR_AWKWARD)
        return source->sizes ? (awkward_case ? source->sizes : NULL) : awkward_sizes;
    if (awkward_case || (selection->purpose == BENCH_FOR_PAIRING && (source->flags & BENCH_ALL_CORES)))
        return NULL;
    return source->sizes ? source->sizes : standard_sizes;
}

static qnt_tier_set select_tiers(const bench_selection *selection, const bench_workload *workload) {
    qnt_tier_set tiers = 0;
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        char name[BENCH_NAME_SIZE];
        bench_row_name(workload, qnt_tier_name(tier), name);
        if (!qnt_native_kernels(tier) ||
            (selection->tier && strcmp(selection->tier, qnt_tier_name(tier)) != 0))
            continue;
        if (selection->filter_count &&
            !bench_name_matches(selection->filters, selection->filter_count, workload->family, name))
            continue;
        /* The same code is not timed twice. */
        if (tiers >> code_tier(workload->source, tier) & 1)
            continue;
        tiers = (workload->source->flags & BENCH_ALL_CORES ? 0 : tiers) | 1U << tier;
    }
    return tiers;
}

/* False if the length is below the case's multiple. */
static bool describe(bench_workload *workload) {
    const bench_case *source = workload->source;
    size_t *n = &workload->size.dims[0];
    const size_t excess = source->multiple && !source->sizes ? *n % source->multiple : 0;
    *n -= excess;
    snprintf(workload->label, sizeof workload->label, "%s%s%s", workload->size.name,
             source->variant ? ":" : "", source->variant ? source->variant : "");
    return *n > 0 || source->sizes;
}

/* Counts the workloads, and stores them too if there is an array. */
static size_t list_workloads(const bench_selection *selection, bench_workload *workloads) {
    size_t count = 0;
    for (const bench_family *const *family = bench_families; *family; family++) {
        for (const bench_case *source = (*family)->cases; source < (*family)->cases + (*family)->count;
             source++) {
            const bench_size *sizes = sizes_for(selection, source);
            for (size_t i = 0; sizes && sizes[i].name; i++) {
                bench_workload workload = {.family = (*family)->name, .source = source, .size = sizes[i]};
                if (!wants_size(selection, source, sizes, i) || !describe(&workload))
                    continue;
                workload.tiers = select_tiers(selection, &workload);
                if (workload.tiers && workloads)
                    workloads[count] = workload;
                count += workload.tiers != 0;
            }
        }
    }
    return count;
}

size_t bench_count(const bench_selection *selection) { return list_workloads(selection, NULL); }

bool bench_select(const bench_selection *selection, bench_workload **workloads, size_t *count) {
    *count = bench_count(selection);
    *workloads = calloc(*count + 1, sizeof **workloads);
    if (*workloads)
        list_workloads(selection, *workloads);
    return *workloads != NULL;
}
