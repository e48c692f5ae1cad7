/* The loops of limit.c for one vector width. Included once for each, with WIDTH in bytes, TARGET as a
 * function attribute, and BYPASS(address, value) as a non-temporal store. */
#define NAMED(name) QNT_PASTE(name, WIDTH)

typedef long long NAMED(vector) __attribute__((vector_size(WIDTH), may_alias));

/* Volatile accesses leave nothing to compute and nothing for the compiler to remove. */
TARGET QNT_INLINE void NAMED(step)(const uint8_t *input, uint8_t *output, size_t reads, size_t writes,
                                   bool bypass) {
    const NAMED(vector) value = {0x0123456789ABCDEF, 1};
#pragma GCC unroll 64
    for (size_t at = 0; at < reads * LINE; at += WIDTH) {
        const NAMED(vector) loaded = *(const volatile NAMED(vector) *)(input + at);
        (void)loaded;
    }
#pragma GCC unroll 64
    for (size_t at = 0; at < writes * LINE; at += WIDTH) {
        if (bypass)
            BYPASS((NAMED(vector) *)(output + at), value);
        else
            *(volatile NAMED(vector) *)(output + at) = value;
    }
}

TARGET QNT_INLINE void NAMED(sweep)(const uint8_t *input, uint8_t *output, size_t steps, size_t streams,
                                    size_t reads, size_t writes, bool bypass) {
    /* An odd distance keeps the streams on different cache sets. */
    const size_t share = streams > 1 && steps > 2 * streams ? (steps / streams - 1) | 1 : 0;
    for (size_t i = 0; i < share; i++) {
        for (size_t at = i; at < share * streams; at += share)
            NAMED(step)(input + at * reads * LINE, output + at * writes * LINE, reads, writes, bypass);
    }
    for (size_t at = share * streams; at < steps; at++)
        NAMED(step)(input + at * reads * LINE, output + at * writes * LINE, reads, writes, bypass);
}

#define MIX_CASE(name, reads, writes)                                                  \
    case name:                                                                         \
        if (method->bypass)                                                            \
            NAMED(sweep)(input, output, steps, method->streams, reads, writes, true);  \
        else                                                                           \
            NAMED(sweep)(input, output, steps, method->streams, reads, writes, false); \
        break;

TARGET static void NAMED(move)(const uint8_t *input, uint8_t *output, size_t mix, size_t steps,
                               const limit_method *method) {
    switch (mix) {
        MIXES(MIX_CASE)
    default: break;
    }
}

#undef MIX_CASE
#undef NAMED
#undef WIDTH
#undef TARGET
#undef BYPASS
