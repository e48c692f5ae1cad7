/* An array that grows. Zero is the empty list; its user knows the size of an item. */
#ifndef QNT_QUANT_CALIBRATE_LIST_H
#define QNT_QUANT_CALIBRATE_LIST_H

#include "quantkern/base.h"

typedef struct qnt_list {
    void *items;
    size_t count, capacity;
} qnt_list;

/* Makes room for `extra` items after the present ones. */
qnt_status qnt_list_reserve(qnt_list *list, size_t extra, size_t item_size);
qnt_status qnt_list_append(qnt_list *list, const void *items, size_t count, size_t item_size);

/* Leaves it empty. */
void qnt_list_free(qnt_list *list);

/* qnt_allocate for count * item_size bytes; NULL also if that overflows. */
void *qnt_allocate_array(size_t count, size_t item_size);

#endif
