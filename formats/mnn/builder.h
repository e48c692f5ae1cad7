/* Writing a new front for an old FlatBuffer. References only lead forward, so the front may refer to old
 * objects, and a parent is written before its children. */
#ifndef QNT_FORMATS_MNN_BUILDER_H
#define QNT_FORMATS_MNN_BUILDER_H

#include "formats/mnn/flatbuffer.h"

/* A reference in the front that is still to be aimed at an old object. */
typedef struct flat_link {
    size_t reference, target;
    const flat_type *type;
} flat_link;

/* Start with all but `why` zero. After a failure, which fills `why`, every call does nothing. */
typedef struct flat_builder {
    failure *why;
    bool broken;
    uint8_t *bytes;
    size_t size, capacity;
    flat_link *links;
    size_t link_count, link_capacity;
} flat_builder;

#define FLAT_SLOT(slot) (UINT32_C(1) << (slot))

/* Appends zeros, padded to a whole word, and returns their position. */
size_t flat_reserve(flat_builder *builder, size_t size);
void flat_put(flat_builder *builder, size_t at, uint32_t value, size_t size);

/* Each of these appends an object, aims the word at `reference` at it, and returns its position. */
size_t flat_add_table(flat_builder *builder, size_t reference, const flat_type *type);
size_t flat_add_vector(flat_builder *builder, size_t reference, size_t length, size_t element_size);

/* The string `start` followed by `end`. */
void flat_add_string(flat_builder *builder, size_t reference, const char *start, const char *end);

/* Copies an old table, leaving out empty vectors and the slots in the mask `without`. Its references stay
 * with the old objects. Fails if it uses a slot that the type does not list. */
size_t flat_add_copy(flat_builder *builder, size_t reference, flat_object old, const flat_type *type,
                     uint32_t without);

/* Sets a table's slot to a vector of 32-bit values, unless there are none. */
void flat_set_words(flat_builder *builder, size_t table, size_t slot, const void *values, size_t count);

/* Scalars of any width up to a word. */
void flat_set_integer(flat_builder *builder, size_t table, size_t slot, int32_t value);
void flat_set_f32(flat_builder *builder, size_t table, size_t slot, float value);

/* The position of a new table's slot, which counts as present from now on, and of a new vector's element. */
size_t flat_field(flat_builder *builder, size_t table, size_t slot);
static inline size_t flat_element(size_t vector, size_t i) { return vector + FLAT_WORD * (1 + i); }

void flat_link_old(flat_builder *builder, size_t reference, flat_object old, const flat_type *type);

void flat_builder_free(flat_builder *builder);

#endif
