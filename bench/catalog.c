#include "bench/catalog.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/families.h"
#include "bench/sizes.h"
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
    snprintf(name, BENCH_NAME_SIZE, "%s/%s/%s", workload->source->kernel,
             workload->source->flags & BENCH_OWN ? "own" : runner, workload->label);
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

/* The size in "kernel/tier/size" or "kernel/tier/size:variant", or "" if that is absent or a pattern. */
typedef struct written_size {
    char text[40];
} written_size;

static written_size size_in(const char *filter) {
    written_size size = {""};
    const char *tier = strchr(filter, '/'), *slash = tier ? strchr(tier + 1, '/') : NULL;
    const size_t length = slash ? strcspn(slash + 1, ":") : 0;
    if (length && length < sizeof size.text && strcspn(slash + 1, "*?[/") >= length)
        memcpy(size.text, slash + 1, length);
    return size;
}

/* A user's own size is run only where a filter that holds it matches. */
static bool wants_row(const bench_selection *selection, const char *family, const char *name,
                      const char *own_size) {
    for (size_t i = 0; i < selection->filter_count; i++) {
        if ((!own_size || strcmp(size_in(selection->filters[i]).text, own_size) == 0) &&
            bench_name_matches(&selection->filters[i], 1, family, name))
            return true;
    }
    return !selection->filter_count;
}

static qnt_tier_set select_tiers(const bench_selection *selection, const bench_workload *workload,
                                 const char *own_size) {
    qnt_tier_set tiers = 0;
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        char name[BENCH_NAME_SIZE];
        bench_row_name(workload, qnt_tier_name(tier), name);
        if (!qnt_native_kernels(tier) ||
            (selection->tier && strcmp(selection->tier, qnt_tier_name(tier)) != 0) ||
            !wants_row(selection, workload->family, name, own_size))
            continue;
        /* The same code is not timed twice. */
        if (tiers >> code_tier(workload->source, tier) & 1)
            continue;
        tiers = (workload->source->flags & BENCH_ALL_CORES ? 0 : tiers) | 1U << tier;
    }
    return tiers;
}

typedef struct listing {
    const bench_selection *selection;
    bench_workload *workloads; /* NULL to count only */
    size_t count;
    const char *expected; /* in place of the first size that a matching case refused */
} listing;

/* Sets the label and the tiers. False if no tier is wanted. */
static bool describe(const listing *list, bench_workload *workload, const char *size, bool own) {
    const char *variant = workload->source->variant;
    snprintf(workload->label, sizeof workload->label, "%s%s%s", size, variant ? ":" : "",
             variant ? variant : "");
    workload->tiers = select_tiers(list->selection, workload, own ? size : NULL);
    return workload->tiers != 0;
}

static void add(listing *list, bench_workload workload) {
    const size_t multiple = workload.source->multiple;
    if (multiple && workload.size.dims[0] < multiple)
        return;
    if (multiple)
        workload.size.dims[0] -= workload.size.dims[0] % multiple;
    if (list->workloads)
        list->workloads[list->count] = workload;
    list->count++;
}

static bool is_new_size(const bench_selection *selection, size_t index, const bench_size *listed) {
    const written_size size = size_in(selection->filters[index]);
    for (; listed->name; listed++) {
        if (strcmp(listed->name, size.text) == 0)
            return false;
    }
    while (index--) {
        if (strcmp(size_in(selection->filters[index]).text, size.text) == 0)
            return false;
    }
    return *size.text != '\0';
}

static void add_own_sizes(listing *list, const char *family, const bench_case *source,
                          const bench_size *listed) {
    bench_size_reader *read_size = source->sizes ? source->read_size : bench_read_length;
    for (size_t i = 0; read_size && i < list->selection->filter_count; i++) {
        const written_size size = size_in(list->selection->filters[i]);
        bench_workload workload = {.family = family, .source = source};
        if (!is_new_size(list->selection, i, listed) || !describe(list, &workload, size.text, true))
            continue;
        const char *expected = read_size(source, size.text, &workload.size);
        if (!expected)
            add(list, workload);
        else if (!list->expected)
            list->expected = expected;
    }
}

static void add_case(listing *list, const char *family, const bench_case *source) {
    const bench_size *sizes = sizes_for(list->selection, source);
    if (!sizes)
        return;
    for (size_t i = 0; sizes[i].name; i++) {
        bench_workload workload = {.family = family, .source = source, .size = sizes[i]};
        if (wants_size(list->selection, source, sizes, i) && describe(list, &workload, sizes[i].name, false))
            add(list, workload);
    }
    add_own_sizes(list, family, source, sizes);
}

static listing list_workloads(const bench_selection *selection, bench_workload *workloads) {
    listing list = {.selection = selection, .workloads = workloads};
    for (const bench_family *const *family = bench_families; *family; family++) {
        for (size_t i = 0; i < (*family)->count; i++)
            add_case(&list, (*family)->name, &(*family)->cases[i]);
    }
    return list;
}

size_t bench_count(const bench_selection *selection) { return list_workloads(selection, NULL).count; }

const char *bench_expected_size(const bench_selection *selection) {
    return list_workloads(selection, NULL).expected;
}

bool bench_select(const bench_selection *selection, bench_workload **workloads, size_t *count) {
    *count = bench_count(selection);
    *workloads = calloc(*count + 1, sizeof **workloads);
    if (*workloads)
        list_workloads(selection, *workloads);
    return *workloads != NULL;
}
