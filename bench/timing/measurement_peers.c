/* Enters the peers that take a workload's problem, and counts their outputs that differ from exact. */
#include <stdlib.h>
#include <string.h>

#include "bench/timing/measurement.h"

static size_t extent_of(const bench_arena *outputs) {
    const bench_buffer *last = &outputs->buffers[outputs->count - 1];
    return (size_t)(last->data - outputs->start) + last->bytes;
}

static size_t count_differing(const uint8_t *a, const uint8_t *b, size_t bytes, size_t width) {
    const size_t stretch = 64 * width;
    size_t count = 0;
    for (size_t start = 0; start < bytes; start += stretch) {
        const size_t end = start + stretch < bytes ? start + stretch : bytes;
        if (memcmp(a + start, b + start, end - start) == 0)
            continue;
        for (size_t at = start; at < end; at += width)
            count += memcmp(a + at, b + at, width) != 0;
    }
    return count;
}

/* Codes of under 8 bits count by the byte. */
static void check_outputs(measured_peer *peer, const bench_arena *outputs, const uint8_t *exact) {
    for (const bench_buffer *buffer = outputs->buffers; buffer < outputs->buffers + outputs->count;
         buffer++) {
        const size_t width = (size_t)(qnt_type_describe(buffer->type)->bits + 7) / 8;
        peer->differing +=
            count_differing(buffer->data, exact + (buffer->data - outputs->start), buffer->bytes, width);
        peer->outputs += buffer->bytes / width;
    }
}

static void repeat_peer(const void *context, size_t calls) {
    const measured_peer *peer = context;
    while (calls--)
        peer->adapter->run(peer->state);
}

static bool enter_adapter(measurement *m, const bench_peer *module, const bench_adapter *adapter,
                          const uint8_t *exact, failure *why) {
    const bench_task *task = &m->tiers[0].task;
    if (m->yardstick && strcmp(module->library, "xnnpack") != 0)
        return true;
    if (strcmp(adapter->operation, m->yardstick ? "quantize" : task->operation) != 0)
        return true;
    if (m->peer_count == MEASUREMENT_MAX_PEERS)
        return failed(why, "more than %d peers", MEASUREMENT_MAX_PEERS);
    void *state = adapter->prepare(m->yardstick ? task->yardstick : task->problem);
    if (!state)
        return true;
    measured_peer *peer = &m->peers[m->peer_count++];
    *peer = (measured_peer){module, adapter, state, .timing = {.repeat = repeat_peer, .context = peer}};

    bench_task_clear_outputs(task);
    if (!adapter->run(state) || (adapter->collect && !adapter->collect(state)))
        return failed(why, "the peer %s failed", module->library);
    if (exact)
        check_outputs(peer, &task->buffers->outputs, exact);

    /* Its first call may have generated code, so the second is the one to go by. */
    const double start = bench_cpu_time();
    repeat_peer(peer, 1);
    measurement_schedule(m, &peer->timing, bench_cpu_time() - start);
    return true;
}

static bool enter_adapters(measurement *m, const uint8_t *exact, failure *why) {
    const peer_set *peers = m->rules->peers;
    for (size_t i = 0; i < peers->count; i++) {
        for (size_t k = 0; peers->versions[i] && k < peers->modules[i]->count; k++) {
            if (!enter_adapter(m, peers->modules[i], &peers->modules[i]->adapters[k], exact, why))
                return false;
        }
    }
    return true;
}

static bool enter_checked_peers(measurement *m, failure *why) {
    const bench_arena *outputs = &m->rules->buffers->outputs;
    uint8_t *exact = malloc(extent_of(outputs) + 1);
    if (!exact)
        return failed_memory(why);
    const bool ok = enter_adapters(m, memcpy(exact, outputs->start, extent_of(outputs)), why);
    free(exact);
    return ok;
}

bool measurement_enter_peers(measurement *m, failure *why) {
    const bench_task *task = &m->tiers[0].task;
    if (peers_do(m->rules->peers, task->operation) && !enter_checked_peers(m, why))
        return false;
    m->yardstick = task->yardstick && !m->peer_count;
    return !m->yardstick || enter_adapters(m, NULL, why);
}
