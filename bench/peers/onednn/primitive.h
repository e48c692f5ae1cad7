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
    dnnl_exec_arg_t arguments[5];
    int argument_count;
    dnnl_memory_desc_t descriptions[8];
    int description_count;
} primitive;

static void release(void *state) {
    primitive *c = state;
    for (int i = 0; i < c->argument_count; i++)
        dnnl_memory_destroy(c->arguments[i].memory);
    for (int i = 0; i < c->description_count; i++)
        dnnl_memory_desc_destroy(c->descriptions[i]);
    dnnl_primitive_destroy(c->handle);
    dnnl_primitive_desc_destroy(c->plan);
    dnnl_primitive_attr_destroy(c->attributes);
    dnnl_stream_destroy(c->stream);
    dnnl_engine_destroy(c->engine);
    free(c);
}

/* A failure gives NULL, which its next user refuses. */
static dnnl_memory_desc_t describe(primitive *c, int rank, const dnnl_dims_t dims, dnnl_data_type_t type,
                                   dnnl_format_tag_t tag) {
    dnnl_memory_desc_t *added = &c->descriptions[c->description_count++];
    return dnnl_memory_desc_create_with_tag(added, rank, dims, type, tag) ? NULL : *added;
}

static bool bind_as(primitive *c, int argument, const_dnnl_memory_desc_t layout, const void *data) {
    dnnl_exec_arg_t *added = &c->arguments[c->argument_count++];
    added->arg = argument;
    return !dnnl_memory_create(&added->memory, layout, c->engine, (void *)data);
}

/* Adds an argument, in the layout that the plan has for it. */
static bool bind(primitive *c, int argument, const void *data) {
    return bind_as(c, argument, dnnl_primitive_desc_query_md(c->plan, dnnl_query_exec_arg_md, argument),
                   data);
}

/* Adds an argument of 32-bit elements, and returns them to be filled in. */
static void *bind_vector(primitive *c, int argument, dnnl_data_type_t type, size_t length) {
    void *data = NULL;
    if (bind_as(c, argument, describe(c, 1, (dnnl_dims_t){(dnnl_dim_t)length}, type, dnnl_x),
                DNNL_MEMORY_ALLOCATE))
        dnnl_memory_get_data_handle(c->arguments[c->argument_count - 1].memory, &data);
    return data;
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
