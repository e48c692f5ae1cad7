/* Reading FlatBuffers by a partial schema. flat_walk checks a buffer once, and the rest relies on that. */
#ifndef QNT_FORMATS_MNN_FLATBUFFER_H
#define QNT_FORMATS_MNN_FLATBUFFER_H

#include "support/failure.h"

#define FLAT_MAX_SIZE ((size_t)INT32_MAX)
#define FLAT_WORD                                                                             \
    ((size_t)4) /* the size of a reference, a vector's count and a table's link to its vtable \
                 */

/* A vtable is 16-bit words: its own size, its table's size, then each slot's offset in the table. */
#define VTABLE_WORD ((size_t)2)
#define VTABLE_HEADER (2 * VTABLE_WORD)

typedef enum flat_kind { FLAT_SCALAR, FLAT_STRING, FLAT_TABLE, FLAT_UNION, FLAT_VECTOR } flat_kind;

typedef struct flat_type flat_type;
struct flat_type {
    flat_kind kind;
    const char *name;
    size_t size;                   /* of a scalar */
    const flat_type *element;      /* of a vector */
    const flat_type *const *slots; /* of a table; any later slots are not looked at */
    size_t slot_count;
    const flat_type *(*member)(uint32_t tag); /* of a union, whose tag is in the slot before it */
};

/* A position in a buffer. No object starts at 0, so that stands for an absent one, which reads as empty. */
typedef struct flat_object {
    const uint8_t *buffer;
    size_t at;
} flat_object;

/* The bytes of a table, string or vector, or of a vtable if `type` is NULL. */
typedef struct flat_span {
    const flat_type *type;
    size_t begin, end;
    size_t referrer; /* the position of the reference or table that leads here, or 0 for the start */
} flat_span;

typedef struct flat_walker {
    const uint8_t *buffer;
    size_t size;
    void (*visit)(void *context, const flat_span *span); /* optional */
    void *context;
    size_t references; /* followed so far */
    failure *why;
} flat_walker;

/* Checks and visits the object at `at` and all that the schema lets it reach. */
bool flat_walk(flat_walker *walker, size_t at, const flat_type *type);

uint32_t flat_load(const uint8_t *bytes, size_t size);

bool flat_has(flat_object table, size_t slot);

/* The first slot in use that the type does not list, or 0. An opaque type, which lists none, gives 0. */
size_t flat_unknown_slot(flat_object table, const flat_type *type);

/* A slot's type, with a union resolved. */
const flat_type *flat_slot_type(flat_object table, const flat_type *type, size_t slot);

uint32_t flat_scalar(flat_object table, size_t slot, size_t size, uint32_t fallback);
int32_t flat_i32(flat_object table, size_t slot, int32_t fallback);
int32_t flat_i8(flat_object table, size_t slot, int8_t fallback);
float flat_f32(flat_object table, size_t slot, float fallback);
flat_object flat_child(flat_object table, size_t slot);

size_t flat_length(flat_object vector);
const void *flat_elements(flat_object vector);
flat_object flat_item(flat_object vector, size_t i);
int32_t flat_i32_item(flat_object vector, size_t i);
const char *flat_text(flat_object string);

#endif
