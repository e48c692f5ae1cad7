#include "dispatch/dispatch.h"
#include "quant/checks.h"
#include "quantkern/idst.h"

/* A multiple of 8 fields, so that each batch starts on a byte. */
enum { IDST_READ_BATCH = 4096 };

typedef struct idst_cursor {
    const uint8_t *next;
    size_t left;
} idst_cursor;

typedef struct idst_stream {
    const uint8_t *bytes;
    unsigned bits;
} idst_stream;

typedef struct idst_parts {
    size_t rank, dims[QNT_IDST_MAX_RANK], n;
    size_t entries; /* n in the dense form */
    idst_stream gaps, indices;
    size_t table_length;
    uint8_t table[256]; /* ascending as signed codes */
    bool consecutive;   /* so that a code is its index plus table[0] */
} idst_parts;

static qnt_status idst_take(idst_cursor *cursor, size_t size, const uint8_t **bytes) {
    QNT_REQUIRE(size <= cursor->left, QNT_ERROR_FORMAT);
    *bytes = cursor->next;
    cursor->next += size;
    cursor->left -= size;
    return QNT_OK;
}

static qnt_status idst_take_integer(idst_cursor *cursor, size_t size, size_t *value) {
    const uint8_t *bytes;
    QNT_TRY(idst_take(cursor, size, &bytes));
    *value = 0;
    for (size_t i = 0; i < size; i++)
        *value |= (size_t)bytes[i] << 8 * i;
    return QNT_OK;
}

static qnt_status idst_take_stream(idst_cursor *cursor, size_t n, size_t bits, idst_stream *stream) {
    QNT_REQUIRE(bits >= 1 && bits <= 8, QNT_ERROR_FORMAT);
    stream->bits = (unsigned)bits;
    return idst_take(cursor, qnt_bitstream_size(n, stream->bits), &stream->bytes);
}

static qnt_status idst_take_shape(idst_cursor *cursor, bool shape_int32, idst_parts *parts) {
    QNT_TRY(idst_take_integer(cursor, 1, &parts->rank));
    QNT_REQUIRE(parts->rank >= 1 && parts->rank <= QNT_IDST_MAX_RANK, QNT_ERROR_FORMAT);
    parts->n = 1;
    for (size_t axis = 0; axis < QNT_IDST_MAX_RANK; axis++) {
        parts->dims[axis] = 1;
        if (axis < parts->rank)
            QNT_TRY(idst_take_integer(cursor, shape_int32 ? 4 : 2, &parts->dims[axis]));
        QNT_REQUIRE(qnt_multiply_sizes(parts->n, parts->dims[axis], &parts->n), QNT_ERROR_TOO_LARGE);
    }
    return QNT_OK;
}

static qnt_status idst_take_table(idst_cursor *cursor, idst_parts *parts) {
    const uint8_t *codes;
    QNT_TRY(idst_take_integer(cursor, 1, &parts->table_length));
    if (parts->table_length == 0)
        parts->table_length = 256;
    QNT_TRY(idst_take(cursor, parts->table_length, &codes));

    uint16_t occurrences[256] = {0};
    for (size_t i = 0; i < parts->table_length; i++)
        occurrences[codes[i]]++;
    size_t sorted = 0;
    for (int code = INT8_MIN; code <= INT8_MAX; code++)
        for (unsigned i = 0; i < occurrences[(uint8_t)code]; i++)
            parts->table[sorted++] = (uint8_t)code;
    parts->consecutive = true;
    for (size_t i = 1; i < sorted; i++)
        parts->consecutive &= parts->table[i] == (uint8_t)(parts->table[0] + i);
    return QNT_OK;
}

static qnt_status idst_split(const void *buffer, const qnt_idst_layout *layout, idst_parts *parts) {
    QNT_REQUIRE(layout && (buffer || layout->size == 0), QNT_ERROR_NULL);
    QNT_REQUIRE((layout->form == QNT_IDST_DENSE || layout->form == QNT_IDST_SPARSE) &&
                    QNT_RESERVED_IS_ZERO(layout),
                QNT_ERROR_OPTION);
    idst_cursor cursor = {buffer, layout->size};
    QNT_TRY(idst_take_shape(&cursor, layout->shape_int32, parts));
    parts->entries = parts->n;
    if (layout->form == QNT_IDST_SPARSE) {
        size_t gap_bits;
        QNT_TRY(idst_take_integer(&cursor, sizeof(uint32_t), &parts->entries));
        QNT_TRY(idst_take_integer(&cursor, 1, &gap_bits));
        QNT_TRY(idst_take_stream(&cursor, parts->entries, gap_bits, &parts->gaps));
    }
    QNT_TRY(idst_take_table(&cursor, parts));
    size_t index_bits = 1;
    while ((size_t)1 << index_bits < parts->table_length)
        index_bits++;
    return idst_take_stream(&cursor, parts->entries, index_bits, &parts->indices);
}

/* Unpacks the batch that starts at entry `first`, and returns its length. */
static size_t idst_read_batch(const qnt_kernels *kernels, const idst_parts *parts, idst_stream stream,
                              size_t first, uint8_t offset, uint8_t *fields) {
    const size_t length = qnt_min_size(IDST_READ_BATCH, parts->entries - first);
    kernels->bitstream_unpack(stream.bytes + first / 8 * stream.bits, fields, length, stream.bits, offset);
    return length;
}

static void idst_read_codes(const qnt_kernels *kernels, const idst_parts *parts, size_t first,
                            uint8_t *codes) {
    const uint8_t offset = parts->consecutive ? parts->table[0] : 0;
    const size_t length = idst_read_batch(kernels, parts, parts->indices, first, offset, codes);
    if (!parts->consecutive)
        for (size_t i = 0; i < length; i++)
            codes[i] = parts->table[codes[i]];
}

static bool idst_indices_fit(const qnt_kernels *kernels, const idst_parts *parts) {
    if (parts->table_length == (size_t)1 << parts->indices.bits)
        return true;
    for (size_t first = 0; first < parts->entries; first += IDST_READ_BATCH) {
        uint8_t indices[IDST_READ_BATCH];
        const size_t length = idst_read_batch(kernels, parts, parts->indices, first, 0, indices);
        if (kernels->bitstream_max(indices, length, 0) >= parts->table_length)
            return false;
    }
    return true;
}

static bool idst_positions_fit(const qnt_kernels *kernels, const idst_parts *parts) {
    uint64_t last = 0;
    for (size_t first = 0; first < parts->entries; first += IDST_READ_BATCH) {
        uint8_t gaps[IDST_READ_BATCH];
        const size_t length = idst_read_batch(kernels, parts, parts->gaps, first, 0, gaps);
        for (size_t i = 0; i < length; i++)
            last += gaps[i];
    }
    return parts->entries == 0 || last < parts->n;
}

static void idst_scatter(const qnt_kernels *kernels, const idst_parts *parts, uint8_t *q) {
    if (parts->n > 0)
        memset(q, 0, parts->n);
    size_t position = 0;
    for (size_t first = 0; first < parts->entries; first += IDST_READ_BATCH) {
        uint8_t gaps[IDST_READ_BATCH];
        uint8_t codes[IDST_READ_BATCH];
        const size_t length = idst_read_batch(kernels, parts, parts->gaps, first, 0, gaps);
        idst_read_codes(kernels, parts, first, codes);
        for (size_t i = 0; i < length; i++) {
            position += gaps[i];
            q[position] = codes[i];
        }
    }
}

qnt_status qnt_idst_shape(const void *buffer, const qnt_idst_layout *layout, size_t *rank,
                          size_t dims[QNT_IDST_MAX_RANK], size_t *n) {
    idst_parts parts;
    QNT_REQUIRE(rank && dims && n, QNT_ERROR_NULL);
    QNT_TRY(idst_split(buffer, layout, &parts));
    *rank = parts.rank;
    memcpy(dims, parts.dims, sizeof parts.dims);
    *n = parts.n;
    return QNT_OK;
}

qnt_status qnt_idst_decode(const void *buffer, const qnt_idst_layout *layout, int8_t *q, size_t n) {
    idst_parts parts;
    const qnt_kernels *kernels;
    QNT_REQUIRE(q || n == 0, QNT_ERROR_NULL);
    QNT_TRY(idst_split(buffer, layout, &parts));
    QNT_REQUIRE(n == parts.n, QNT_ERROR_SHAPE);
    QNT_TRY(qnt_active_kernels(&kernels));
    QNT_REQUIRE(idst_indices_fit(kernels, &parts), QNT_ERROR_FORMAT);
    if (layout->form == QNT_IDST_SPARSE) {
        QNT_REQUIRE(idst_positions_fit(kernels, &parts), QNT_ERROR_FORMAT);
        idst_scatter(kernels, &parts, (uint8_t *)q);
        return QNT_OK;
    }
    for (size_t first = 0; first < n; first += IDST_READ_BATCH)
        idst_read_codes(kernels, &parts, first, (uint8_t *)q + first);
    return QNT_OK;
}
