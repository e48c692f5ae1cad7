/* One primitive with its arguments: the state of each of oneDNN's adapters. Success is 0 in oneDNN. */
#ifndef QNT_BENCH_PEERS_ONEDNN_PRIMITIVE_H
#define QNT_BENCH_PEERS_ONEDNN_PRIMITIVE_H

#include <dnnl.h>
#include <stdlib.h>

#include "bench/peer.h"

typedef struct primitive {
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    dnnl_primitive_attr_t attributes;
    dnnl_primitive_desc_t plan;
    dnnl_primitive_t handle;
    dnnl_exec_arg_t arguments[4];
    int argument_count;
} primitive;

static void release(void *state) {
    primitive *c = state;
    for (int i = 0; i < c->argument_count; i++)
        dnnl_memory_destroy(c->arguments[i].memory);
    dnnl_primitive_destroy(c->handle);
    dnnl_primitive_desc_destroy(c->plan);
    dnnl_primitive_attr_destroy(c->attributes);
    dnnl_stream_destroy(c->stream);
    dnnl_engine_destroy(c->engine);
    free(c);
}

/* Adds an argument, in the layout that the plan has for it. */
static bool bind(primitive *c, int argument, const void *data) {
    dnnl_exec_arg_t *added = &c->arguments[c->argument_count++];
    added->arg = argument;
    return !dnnl_memory_create(&added->memory,
                               dnnl_primitive_desc_query_md(c->plan, dnnl_query_exec_arg_md, argument),
                               c->engine, (void *)data);
}

/* Each adapter's file defines this. It gets an engine, a stream and attributes, and makes the rest. */
static bool create(primitive *c, const void *problem);

static void *prepare(const void *problem) {
    primitive *c = calloc(1, sizeof *c);
    if (!c || (!dnnl_engine_create(&c->engine, dnnl_cpu, 0) &&
               !dnnl_stream_create(&c->stream, c->engine, dnnl_stream_default_flags) &&
               !dnnl_primitive_attr_create(&c->attributes) && create(c, problem)))
        return c;
    release(c);
    return NULL;
}

static bool run(void *state) {
    const primitive *c = state;
    return !dnnl_primitive_execute(c->handle, c->stream, c->argument_count, c->arguments) &&
           !dnnl_stream_wait(c->stream);
}

#endif
