#include "verify/mismatch.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(2) static void append(failure *why, const char *format, ...) {
    const size_t used = strlen(why->message);
    va_list values;
    va_start(values, format);
    vsnprintf(why->message + used, sizeof why->message - used, format, values);
    va_end(values);
}

static void append_element(failure *why, const trial_buffer *buffer, size_t i) {
    const size_t size = qnt_element_size(buffer->type);
    uint64_t bits = 0;
    memcpy(&bits, buffer->data + i * size, size);
    if (qnt_type_describe(buffer->type)->kind != QNT_KIND_REAL)
        append(why, "%" PRId32, qnt_load_code(buffer->data, i, buffer->type));
    else if (buffer->type == QNT_FLOAT64)
        append(why, "%.17g (0x%016" PRIx64 ")", qnt_load_f64(buffer->data, i), bits);
    else
        append(why, "%.9g (0x%0*" PRIx64 ")", qnt_load_real(buffer->data, i, buffer->type), (int)(2 * size),
               bits);
}

static bool failed_in_trial(const trial *t, failure *why) {
    append(why, "; trial %zu, length %zu", t->number, t->length);
    for (size_t i = 0; i < t->note_count; i++)
        append(why, ", %s %.10g", t->notes[i].name, t->notes[i].value);
    return false;
}

bool check_margins(const trial *t, failure *why) {
    for (size_t index = 0; index < t->buffer_count; index++) {
        const trial_buffer *buffer = &t->buffers[index];
        ptrdiff_t offset = 0;
        if (trial_find_overwrite(t, index, &offset)) {
            failed(why, "wrote outside %s, at byte %td of %zu", buffer->name, offset,
                   trial_buffer_bytes(buffer));
            return failed_in_trial(t, why);
        }
    }
    return true;
}

static bool failed_at_element(const trial *expected, const trial *t, size_t index, size_t i, failure *why) {
    const trial_buffer *buffer = &t->buffers[index];
    failed(why, "%s%s[%zu] is ", buffer->role == TRIAL_INPUT ? "changed its input: " : "", buffer->name, i);
    append_element(why, buffer, i);
    append(why, ", but scalar gives ");
    append_element(why, &expected->buffers[index], i);
    for (const trial_buffer *input = expected->buffers; input < expected->buffers + expected->buffer_count;
         input++) {
        if (input->role == TRIAL_INPUT && input->count == buffer->count) {
            append(why, "; %s[%zu] is ", input->name, i);
            append_element(why, input, i);
        }
    }
    return failed_in_trial(t, why);
}

bool check_same_buffers(const trial *expected, const trial *t, failure *why) {
    if (expected->buffer_count != t->buffer_count) {
        failed(why, "the case used %zu buffers, but %zu on scalar", t->buffer_count, expected->buffer_count);
        return failed_in_trial(t, why);
    }
    for (size_t index = 0; index < t->buffer_count; index++) {
        const trial_buffer *want = &expected->buffers[index], *got = &t->buffers[index];
        if (got->role == TRIAL_SCRATCH)
            continue;
        if (got->count != want->count) {
            failed(why, "%s has %zu elements, but %zu on scalar", got->name, got->count, want->count);
            return failed_in_trial(t, why);
        }
        if (memcmp(want->data, got->data, trial_buffer_bytes(got)) != 0) {
            size_t byte = 0;
            while (want->data[byte] == got->data[byte])
                byte++;
            return failed_at_element(expected, t, index, byte / qnt_element_size(got->type), why);
        }
    }
    return true;
}

bool failed_by_crash(const trial *t, crash how, failure *why) {
    const size_t slot = arena_slot_near(t->arena, how.address);
    if ((how.signal == SIGSEGV || how.signal == SIGBUS) && slot < t->buffer_count) {
        const trial_buffer *buffer = &t->buffers[slot];
        failed(why, "touched memory outside %s, at byte %td of %zu", buffer->name,
               (const uint8_t *)how.address - buffer->data, trial_buffer_bytes(buffer));
    } else {
        failed(why, "crashed: %s", strsignal(how.signal));
    }
    return failed_in_trial(t, why);
}
