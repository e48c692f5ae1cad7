#include "formats/mnn/splice.h"

#include <stdlib.h>
#include <string.h>

typedef struct splicer {
    const uint8_t *old;
    size_t old_size;
    flat_cut *cuts;
    size_t cut_count;
    flat_span *live; /* NULL while they are only counted */
    size_t live_count;
} splicer;

static int compare_sizes(size_t a, size_t b) { return (a > b) - (a < b); }

static int compare_cuts(const void *a, const void *b) {
    return compare_sizes(((const flat_cut *)a)->begin, ((const flat_cut *)b)->begin);
}

static int compare_spans(const void *a, const void *b) {
    return compare_sizes(((const flat_span *)a)->begin, ((const flat_span *)b)->begin);
}

static void note_span(void *context, const flat_span *span) {
    splicer *job = context;
    if (job->live)
        job->live[job->live_count] = *span;
    job->live_count++;
}

static bool walk_links(splicer *job, const flat_builder *builder) {
    flat_walker walker = {job->old, job->old_size, .visit = note_span, .context = job, .why = builder->why};
    job->live_count = 0;
    for (size_t i = 0; i < builder->link_count; i++)
        if (!flat_walk(&walker, builder->links[i].target, builder->links[i].type))
            return false;
    return true;
}

static bool find_live_spans(splicer *job, const flat_builder *builder) {
    if (!walk_links(job, builder))
        return false;
    job->live = calloc(job->live_count + 1, sizeof *job->live);
    if (!job->live)
        return failed_memory(builder->why);
    if (!walk_links(job, builder))
        return false;
    qsort(job->live, job->live_count, sizeof *job->live, compare_spans);
    return true;
}

/* The number of cuts that end at or before an old position. */
static size_t cuts_before(const splicer *job, size_t at) {
    size_t low = 0;
    size_t high = job->cut_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (job->cuts[middle].end <= at)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t moved(const splicer *job, size_t at) {
    const size_t count = cuts_before(job, at);
    return count ? at - job->cuts[count - 1].removed : at;
}

static const char *span_obstacle(const splicer *job, const flat_span *span, const flat_span *previous) {
    const size_t next_cut = cuts_before(job, span->begin);
    if (next_cut < job->cut_count && job->cuts[next_cut].begin < span->end)
        return "they are still in use elsewhere in the file";
    if (previous && previous->end > span->begin &&
        (previous->begin != span->begin || previous->type != span->type))
        return "objects in the file overlap";
    if (!span->type)
        return NULL;
    if (span->referrer && cuts_before(job, span->referrer) != next_cut)
        return "the file is not laid out as MNN writes it";
    if (span->type->kind == FLAT_TABLE && flat_unknown_slot((flat_object){job->old, span->begin}, span->type))
        return "the file uses fields that MNN 3.6.1 does not define";
    return NULL;
}

static const char *find_obstacle(splicer *job) {
    qsort(job->cuts, job->cut_count, sizeof *job->cuts, compare_cuts);
    size_t removed = 0;
    for (size_t i = 0; i < job->cut_count; i++) {
        if (i > 0 && job->cuts[i].begin < job->cuts[i - 1].end)
            return "two ops share their weights";
        removed += job->cuts[i].end - job->cuts[i].begin;
        job->cuts[i].removed = removed;
    }
    const char *obstacle = NULL;
    for (size_t i = 0; i < job->live_count && !obstacle; i++)
        obstacle = span_obstacle(job, &job->live[i], i > 0 ? &job->live[i - 1] : NULL);
    return obstacle;
}

static void append_remainder(const splicer *job, flat_builder *builder) {
    flat_reserve(builder, (FLAT_ALIGNMENT - builder->size % FLAT_ALIGNMENT) % FLAT_ALIGNMENT);
    const size_t front = flat_reserve(builder, moved(job, job->old_size));
    if (builder->broken)
        return;
    for (size_t i = 0; i <= job->cut_count; i++) {
        const size_t begin = i > 0 ? job->cuts[i - 1].end : 0;
        const size_t end = i < job->cut_count ? job->cuts[i].begin : job->old_size;
        memcpy(builder->bytes + front + moved(job, begin), job->old + begin, end - begin);
    }
    /* Vtables are shared across the whole file, so the way from a table to its vtable may span cuts. */
    for (size_t i = 0; i < job->live_count; i++) {
        if (job->live[i].type)
            continue;
        const size_t table = moved(job, job->live[i].referrer);
        flat_put(builder, front + table, (uint32_t)(table - moved(job, job->live[i].begin)), FLAT_WORD);
    }
    for (size_t i = 0; i < builder->link_count; i++) {
        const flat_link *link = &builder->links[i];
        flat_put(builder, link->reference, (uint32_t)(front + moved(job, link->target) - link->reference),
                 FLAT_WORD);
    }
}

bool flat_splice(flat_builder *builder, const uint8_t *old, size_t old_size, flat_cut *cuts, size_t cut_count,
                 const char **obstacle) {
    splicer job = {old, old_size, .cuts = cuts, .cut_count = cut_count};
    if (cut_count > 0 && !builder->broken) {
        builder->broken = !find_live_spans(&job, builder);
        const char *found = builder->broken ? NULL : find_obstacle(&job);
        if (found) {
            *obstacle = found;
            job.cut_count = 0;
        }
    }
    if (!builder->broken)
        append_remainder(&job, builder);
    free(job.live);
    return !builder->broken;
}
