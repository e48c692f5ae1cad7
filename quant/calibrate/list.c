#include "quant/calibrate/list.h"

#include "dispatch/platform.h"
#include "quant/checks.h"

void *qnt_allocate_array(size_t count, size_t item_size) {
    size_t bytes;
    return qnt_multiply_sizes(count, item_size, &bytes) ? qnt_allocate(bytes) : NULL;
}

qnt_status qnt_list_reserve(qnt_list *list, size_t extra, size_t item_size) {
    if (extra <= list->capacity - list->count)
        return QNT_OK;
    QNT_REQUIRE(extra <= SIZE_MAX - list->count, QNT_ERROR_MEMORY);
    const size_t capacity = qnt_max_size(list->count + extra, list->capacity + list->capacity / 2);
    void *items = qnt_allocate_array(capacity, item_size);
    QNT_REQUIRE(items, QNT_ERROR_MEMORY);
    if (list->count)
        memcpy(items, list->items, list->count * item_size);
    qnt_release(list->items);
    list->items = items;
    list->capacity = capacity;
    return QNT_OK;
}

qnt_status qnt_list_append(qnt_list *list, const void *items, size_t count, size_t item_size) {
    QNT_TRY(qnt_list_reserve(list, count, item_size));
    if (count)
        memcpy((char *)list->items + list->count * item_size, items, count * item_size);
    list->count += count;
    return QNT_OK;
}

void qnt_list_free(qnt_list *list) {
    qnt_release(list->items);
    *list = (qnt_list){0};
}
