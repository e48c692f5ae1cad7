/* Loads and stores of one vector's worth of typed elements, or of the `count` that remain. With a constant
 * type and count, each folds to an instruction or two. float64 is left to the convert family. */
#ifndef QNT_KERNELS_SIMD_MEMORY_H_PER_TIER
#define QNT_KERNELS_SIMD_MEMORY_H_PER_TIER

/* Without AVX-512's masks, moving part of a vector takes many branches, so the tails of all loops share them.
 */
#if V_BYTES == 64
QNT_INLINE vint v_load_tail(const void *p, size_t bytes) { return v_load_partial(p, bytes); }
QNT_INLINE void v_store_tail(void *p, vint v, size_t bytes) { v_store_partial(p, v, bytes); }
#else
QNT_NOINLINE QNT_ONE_COPY vint v_load_tail(const void *p, size_t bytes) { return v_load_partial(p, bytes); }
QNT_NOINLINE QNT_ONE_COPY void v_store_tail(void *p, vint v, size_t bytes) { v_store_partial(p, v, bytes); }
#endif

QNT_INLINE vint v_load_elements(const void *data, size_t i, qnt_type type, size_t count) {
    const size_t size = qnt_element_size(type);
    const void *p = qnt_source_at(data, i, type);
    if (count < V_LANES)
        return v_load_tail(p, count * size);
    return size == 4 ? v_load(p) : size == 2 ? v_load_half(p) : v_load_quarter(p);
}

QNT_INLINE void v_store_elements(void *data, size_t i, qnt_type type, size_t count, vint elements) {
    const size_t size = qnt_element_size(type);
    void *p = qnt_target_at(data, i, type);
    if (count < V_LANES)
        v_store_tail(p, elements, count * size);
    else if (size == 4)
        v_store(p, elements);
    else if (size == 2)
        v_store_half(p, elements);
    else
        v_store_quarter(p, elements);
}

QNT_INLINE vint vi32_load_code(const void *data, size_t i, qnt_type type, size_t count) {
#if V_BYTES > 16
    if (count >= V_LANES && type != QNT_INT32)
        return v_load_widened(qnt_source_at(data, i, type), type);
#endif
    const vint elements = v_load_elements(data, i, type, count);
    switch (type) {
    case QNT_INT8: return vi32_widen_i8(elements);
    case QNT_INT16: return vi32_widen_i16(elements);
    case QNT_UINT16: return vi32_widen_u16(elements);
    case QNT_INT32: return elements;
    default: return vi32_widen_u8(elements);
    }
}

QNT_INLINE vf32 vf32_load_real(const void *data, size_t i, qnt_type type, size_t count) {
#if V_BYTES > 16
    if (count >= V_LANES && type == QNT_FLOAT16)
        return vf32_from_bits(v_load_widened(qnt_source_at(data, i, type), type));
#endif
    switch (type) {
    case QNT_FLOAT16: return vf32_widen_f16(v_load_elements(data, i, type, count));
    case QNT_BFLOAT16: return vf32_from_bits(vi32_shift_left(vi32_load_code(data, i, QNT_UINT16, count), 16));
    default: return vf32_from_bits(v_load_elements(data, i, type, count));
    }
}

/* The only NaN that x may hold is QNT_F32_QUIET_NAN. */
QNT_INLINE vint vf32_as_real(vf32 x, qnt_type type) {
    const vint bits = vf32_bits(x);
    if (type == QNT_BFLOAT16) {
        const vint odd = v_and(vu32_shift_right(bits, 16), vi32_set(1));
        return vi32_narrow_16(vu32_shift_right(vi32_add(vi32_add(bits, vi32_set(0x7FFF)), odd), 16));
    }
    return type == QNT_FLOAT16 ? vf32_narrow_f16(x) : bits;
}

QNT_INLINE void vf32_store_real(void *data, size_t i, qnt_type type, size_t count, vf32 x) {
    v_store_elements(data, i, type, count, vf32_as_real(x, type));
}

QNT_INLINE void vi32_store_code(void *data, size_t i, qnt_type type, size_t count, vint codes) {
    const size_t size = qnt_element_size(type);
    v_store_elements(data, i, type, count,
                     size == 4   ? codes
                     : size == 2 ? vi32_narrow_16(codes)
                                 : vi32_narrow_8(codes));
}

/* Asks for the `bytes` that lie `distance` after p. It pays beyond the caches, and in loops that compute
 * for long between loads. A prefetch cannot fault, so it may pass the end of a buffer. */
QNT_INLINE void v_read_ahead(const void *p, size_t distance, size_t bytes) {
#if defined(__GNUC__) || defined(__clang__)
    for (size_t offset = 0; offset < bytes; offset += QNT_CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)p + distance + offset));
#else
    (void)p;
    (void)distance;
    (void)bytes;
#endif
}

/* Stores the picked lanes and returns how many. It may overwrite `count` elements, and the mask must not pick
 * a lane past them. */
QNT_INLINE size_t vi32_store_where(void *out, vint x, vmask m, size_t count) {
    const uint32_t bits = vmask_bits(m);
    v_store_elements(out, 0, QNT_INT32, count, vi32_compress(x, bits));
    return qnt_picked_count[bits & 255] + (V_LANES > 8 ? qnt_picked_count[bits >> 8] : 0U);
}

#endif
