#include "bench/libraries/own_job.h"

#include <dlfcn.h>
#include <string.h>

#include "bench/job.h"
#include "quantkern/cases.h"

typedef struct own_state {
    qnt_case_job offered; /* first, so that it leads back here */
    bench_job *job;
    void (*call)(void *state);
    void *state;
} own_state;

static bench_job *job_of(qnt_case_job *offered) { return ((own_state *)offered)->job; }

static const qnt_type_info *describe(bench_job *job, qnt_type type) {
    if (!qnt_type_describe(type))
        bench_abandon(job, BENCH_BROKEN, "the set-up asks for an unknown type");
    return qnt_type_describe(type);
}

static const void *give_input(qnt_case_job *offered, qnt_type type, size_t n) {
    bench_job *job = job_of(offered);
    return bench_input(job, type, n, describe(job, type)->kind == QNT_KIND_REAL ? BENCH_VALUES : BENCH_BITS);
}

static void *give_output(qnt_case_job *offered, qnt_type type, size_t n) {
    describe(job_of(offered), type);
    return bench_output(job_of(offered), type, n);
}

static void *give_memory(qnt_case_job *offered, size_t bytes) { return bench_memory(job_of(offered), bytes); }

static qnt_status call_own(void *state) {
    const own_state *s = state;
    s->call(s->state);
    return QNT_OK;
}

static void tear_down_own(void *state) {
    const own_state *s = state;
    s->offered.tear_down(s->state);
}

static const qnt_case *find_case(bench_job *job) {
    const own_config *config = job->config;
    void *handle = ((bench_task *)job)->library ? ((bench_task *)job)->library : config->handle;
    __typeof__(qnt_cases) *declare = (__typeof__(declare))dlsym(handle, "qnt_cases");
    uint32_t version = 0;
    size_t count = 0;
    const qnt_case *cases = declare(&version, &count);
    for (size_t i = 0; i < count; i++) {
        if (cases[i].size == config->declared->size && strcmp(cases[i].name, config->declared->name) == 0)
            return &cases[i];
    }
    bench_abandon(job, BENCH_LACKING, "no such case");
}

bench_call *own_set_up(bench_job *job) {
    const qnt_case *source = find_case(job);
    own_state *s = bench_state(job, sizeof *s);
    *s =
        (own_state){{.size = source->size, .input = give_input, .output = give_output, .memory = give_memory},
                    .job = job,
                    .call = source->call};
    s->state = source->set_up(&s->offered);
    if (!s->state)
        bench_abandon(job, BENCH_LACKING, "its set-up returned NULL");
    job->tear_down = s->offered.tear_down ? tear_down_own : NULL;
    if (!(s->offered.operations == 0 || (s->offered.operations >= 1 && s->offered.operations < 1e20)))
        bench_abandon(job, BENCH_BROKEN, "`operations` should be 0, or from 1 to 1e20");
    job->operations = s->offered.operations;
    job->elements = source->size ? (double)source->size : 1;
    return call_own;
}
