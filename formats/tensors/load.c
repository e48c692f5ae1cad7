/* Brings a stored tensor into the one form that callers see. Most need no work, and are not copied. */
#include <stdlib.h>
#include <string.h>

#include "formats/tensors/container.h"
#include "formats/tensors/reader.h"
#include "quantkern/quantize.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensor data is used as it lies in the file");

/* Pages of the file are given back once they span this many bytes, so small tensors share the cost. */
#define RESIDENT_LIMIT ((size_t)4 << 20)
#define STREAM_WINDOW ((size_t)16 << 20)
#define HUGE_PAGE ((size_t)2 << 20)

static void release_stored(tensor_data *data) {
    tensor_file *file = data->file;
    if (data->stored_size == 0)
        return;
    const size_t end = data->stored_offset + data->stored_size;
    if (file->read_end == 0 || data->stored_offset < file->read_begin)
        file->read_begin = data->stored_offset;
    if (end > file->read_end)
        file->read_end = end;
    data->stored_size = 0;
    if (file->read_end - file->read_begin >= RESIDENT_LIMIT)
        tensor_file_release(file);
}

void tensor_file_release(tensor_file *file) {
    /* Reading a page also maps its neighbours, up to a huge page. libzip does not say where a member lies. */
    const size_t begin = file->archive || file->read_begin < HUGE_PAGE ? 0 : file->read_begin - HUGE_PAGE;
    const size_t end = file->archive ? file->input.size : file->read_end;
    input_release(&file->input, file->input.bytes + begin, end - begin);
    file->read_begin = file->read_end = 0;
}

static void *allocate(size_t size, failure *why) {
    void *bytes = malloc(size ? size : 1);
    if (!bytes)
        failed_memory(why);
    return bytes;
}

static void replace_data(tensor_data *data, void *owned) {
    release_stored(data);
    free(data->owned);
    data->tensor.data = data->owned = owned;
}

static bool extract(const tensor_entry *entry, tensor_data *data, failure *why) {
    void *bytes = allocate(entry->size, why);
    const bool ok = bytes && data->file->container->extract(data->file, entry, bytes, why);
    replace_data(data, bytes);
    return ok;
}

static bool swap_bytes(const tensor_entry *entry, tensor_data *data, failure *why) {
    const size_t last = entry->element->bits / (entry->element->npy_kind == 'c' ? 16 : 8) - 1;
    const uint8_t *stored = data->tensor.data;
    uint8_t *swapped = allocate(entry->size, why);
    for (size_t i = 0; swapped && i < entry->size; i++)
        swapped[i] = stored[i ^ last];
    replace_data(data, swapped);
    return swapped != NULL;
}

static void copy_strided(uint8_t *to, const uint8_t *from, size_t count, size_t stride, size_t width) {
    for (size_t i = 0; i < count; i++) {
        if (width == sizeof(float)) /* a constant size compiles to one move */
            memcpy(to + i * width, from + i * stride, sizeof(float));
        else
            memcpy(to + i * width, from + i * stride, width);
    }
}

/* Fills a band of columns at a time, so that the stored columns in use stay in the cache. */
static void transpose(const tensor_entry *entry, const uint8_t *stored, uint8_t *ordered) {
    enum { BAND = 32 };
    const tensor_shape *shape = &entry->shape;
    const size_t width = entry->element->bits / 8;
    const size_t columns = shape->dims[shape->rank - 1];
    const size_t rows = entry->count / columns;
    for (size_t column = 0; column < columns; column += BAND) {
        for (size_t row = 0; row < rows; row++) {
            size_t stored_row = 0;
            for (size_t axis = shape->rank - 1, rest = row; axis-- > 0; rest /= shape->dims[axis])
                stored_row = stored_row * shape->dims[axis] + rest % shape->dims[axis];
            copy_strided(ordered + (row * columns + column) * width,
                         stored + (column * rows + stored_row) * width,
                         columns - column < BAND ? columns - column : BAND, rows * width, width);
        }
    }
}

static bool order_by_rows(const tensor_entry *entry, tensor_data *data, failure *why) {
    if (entry->shape.rank < 2 || entry->count == 0)
        return true;
    uint8_t *ordered = allocate(entry->size, why);
    if (ordered)
        transpose(entry, data->tensor.data, ordered);
    replace_data(data, ordered);
    return ordered != NULL;
}

static bool abandon(const tensor_entry *entry, tensor_data *data, failure *why) {
    failed_in_tensor(why, data->file, entry);
    tensor_unload(data);
    return false;
}

bool tensor_load(tensor_file *file, const tensor_entry *entry, tensor_data *data, failure *why) {
    const void *stored = file->archive ? NULL : file->input.bytes + entry->offset;
    const size_t offset = file->archive ? file->read_end : entry->offset;
    *data = (tensor_data){shape_view(&entry->shape, QNT_UINT8, stored), file, offset, entry->size, NULL};
    const bool ok = (stored || extract(entry, data, why)) &&
                    (!entry->big_endian || swap_bytes(entry, data, why)) &&
                    (!entry->column_major || order_by_rows(entry, data, why));
    return ok || abandon(entry, data, why);
}

static double integer_value(const uint8_t *bytes, const element_type *element) {
    const uint64_t value = read_little_endian(bytes, element->bits / 8);
    const uint64_t sign = (uint64_t)1 << (element->bits - 1);
    if (element->npy_kind == 'b')
        return value != 0;
    return element->npy_kind == 'i' ? (double)(int64_t)((value ^ sign) - sign) : (double)value;
}

static bool widen_integers(const tensor_entry *entry, tensor_data *data, failure *why) {
    const bool fits_float = entry->element->bits <= 16;
    void *reals = allocate(entry->count * (fits_float ? sizeof(float) : sizeof(double)), why);
    const uint8_t *stored = data->tensor.data;
    for (size_t i = 0; reals && i < entry->count; i++) {
        const double value = integer_value(stored + i * (entry->element->bits / 8), entry->element);
        if (fits_float)
            ((float *)reals)[i] = (float)value;
        else
            ((double *)reals)[i] = value;
    }
    replace_data(data, reals);
    data->tensor.type = fits_float ? QNT_FLOAT32 : QNT_FLOAT64;
    return reals != NULL;
}

static bool widen_codes(const tensor_entry *entry, tensor_data *data, failure *why) {
    if (qnt_type_from_name(entry->element->name, &data->tensor.type) != QNT_OK)
        return failed(why, "%s values are not supported", entry->element->name);
    const qnt_encoding encoding = {.type = data->tensor.type};
    const float scale = 1;
    const size_t scales = qnt_type_describe(encoding.type)->kind != QNT_KIND_SELF_SCALED;
    float *reals = allocate(entry->count * sizeof *reals, why);
    const bool ok = reals && status_ok(qnt_dequantize(&data->tensor, &encoding, &scale, NULL, scales,
                                                      QNT_FLOAT32, reals, NULL),
                                       why);
    replace_data(data, reals);
    data->tensor.type = QNT_FLOAT32;
    return ok;
}

bool tensor_load_real(tensor_file *file, const tensor_entry *entry, tensor_data *data, failure *why) {
    if (!tensor_load(file, entry, data, why))
        return false;
    if (element_is_real(entry->element, &data->tensor.type))
        return true;
    const char kind = entry->element->npy_kind;
    const bool integers = kind == 'i' || kind == 'u' || kind == 'b';
    return (integers ? widen_integers(entry, data, why) : widen_codes(entry, data, why)) ||
           abandon(entry, data, why);
}

void tensor_stream(const tensor_data *data, size_t offset, size_t size) {
    const uint8_t *bytes = data->tensor.data;
    input_prepare(bytes + offset, size);
    /* A whole window stays behind the reader, since other threads may still be in it. */
    const size_t passed = (offset + size) / STREAM_WINDOW;
    if (!data->owned && passed > offset / STREAM_WINDOW && passed >= 2)
        input_release(&data->file->input, bytes, (passed - 1) * STREAM_WINDOW);
}

void tensor_unload(tensor_data *data) {
    if (data->file)
        replace_data(data, NULL);
    *data = (tensor_data){0};
}

float *tensor_read_floats(tensor_file *file, const tensor_entry *entry, failure *why) {
    tensor_data data;
    if (!tensor_load_real(file, entry, &data, why))
        return NULL;
    float *floats = allocate(entry->count * sizeof *floats, why);
    if (!floats || !status_ok(qnt_convert(&data.tensor, QNT_FLOAT32, floats, NULL), why)) {
        failed_in_tensor(why, file, entry);
        free(floats);
        floats = NULL;
    }
    tensor_unload(&data);
    return floats;
}
