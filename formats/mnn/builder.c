#include "formats/mnn/builder.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"

static bool make_room(flat_builder *builder, size_t size) {
    if (size > FLAT_MAX_SIZE - builder->size)
        return failed(builder->why, "the result would pass the 2 GiB that a FlatBuffer can hold");
    if (builder->size + size <= builder->capacity)
        return true;
    const size_t capacity = qnt_max_size(builder->size + size, builder->capacity + builder->capacity / 2);
    uint8_t *bytes = realloc(builder->bytes, capacity);
    if (!bytes)
        return failed_memory(builder->why);
    builder->bytes = bytes;
    builder->capacity = capacity;
    return true;
}

size_t flat_reserve(flat_builder *builder, size_t size) {
    const size_t padded = qnt_divide_up(size, FLAT_WORD) * FLAT_WORD;
    const size_t at = builder->size;
    builder->broken = builder->broken || !make_room(builder, padded);
    if (!builder->broken && padded > 0) {
        memset(builder->bytes + at, 0, padded);
        builder->size += padded;
    }
    return at;
}

void flat_put(flat_builder *builder, size_t at, uint32_t value, size_t size) {
    for (size_t i = 0; i < size && !builder->broken; i++)
        builder->bytes[at + i] = (uint8_t)(value >> 8 * i);
}

static size_t add_object(flat_builder *builder, size_t reference, size_t size, size_t first_word) {
    const size_t at = flat_reserve(builder, FLAT_WORD + size);
    flat_put(builder, reference, (uint32_t)(at - reference), FLAT_WORD);
    flat_put(builder, at, (uint32_t)first_word, FLAT_WORD);
    return at;
}

/* Every slot gets a word, present or not, so its place is known before the table's contents are. */
size_t flat_add_table(flat_builder *builder, size_t reference, const flat_type *type) {
    const size_t vtable_size = VTABLE_HEADER + VTABLE_WORD * type->slot_count;
    const size_t fields_size = FLAT_WORD * type->slot_count;
    const size_t vtable = flat_reserve(builder, vtable_size);
    flat_put(builder, vtable, (uint32_t)vtable_size, VTABLE_WORD);
    flat_put(builder, vtable + VTABLE_WORD, (uint32_t)(FLAT_WORD + fields_size), VTABLE_WORD);
    return add_object(builder, reference, fields_size, builder->size - vtable);
}

size_t flat_add_vector(flat_builder *builder, size_t reference, size_t length, size_t element_size) {
    return add_object(builder, reference, length * element_size, length);
}

void flat_add_string(flat_builder *builder, size_t reference, const char *start, const char *end) {
    const size_t length = strlen(start) + strlen(end);
    const size_t string = add_object(builder, reference, length + 1, length);
    if (!builder->broken)
        snprintf((char *)builder->bytes + flat_element(string, 0), length + 1, "%s%s", start, end);
}

size_t flat_field(flat_builder *builder, size_t table, size_t slot) {
    const size_t offset = FLAT_WORD * (1 + slot);
    if (!builder->broken) {
        const size_t vtable = table - flat_load(builder->bytes + table, FLAT_WORD);
        flat_put(builder, vtable + VTABLE_HEADER + VTABLE_WORD * slot, (uint32_t)offset, VTABLE_WORD);
    }
    return table + offset;
}

/* Little-endian order puts a narrower scalar at the start of its word. */
void flat_set_integer(flat_builder *builder, size_t table, size_t slot, int32_t value) {
    flat_put(builder, flat_field(builder, table, slot), (uint32_t)value, FLAT_WORD);
}

void flat_set_f32(flat_builder *builder, size_t table, size_t slot, float value) {
    flat_set_integer(builder, table, slot, (int32_t)qnt_f32_bits(value));
}

void flat_set_words(flat_builder *builder, size_t table, size_t slot, const void *values, size_t count) {
    if (count == 0)
        return;
    const size_t vector = flat_add_vector(builder, flat_field(builder, table, slot), count, FLAT_WORD);
    for (size_t i = 0; i < count; i++)
        flat_put(builder, flat_element(vector, i), (uint32_t)qnt_load_i32(values, i), FLAT_WORD);
}

void flat_link_old(flat_builder *builder, size_t reference, flat_object old, const flat_type *type) {
    if (builder->broken)
        return;
    if (builder->link_count == builder->link_capacity) {
        const size_t capacity = 2 * builder->link_capacity + 64;
        flat_link *links = realloc(builder->links, capacity * sizeof *links);
        if (!links) {
            builder->broken = !failed_memory(builder->why);
            return;
        }
        builder->links = links;
        builder->link_capacity = capacity;
    }
    builder->links[builder->link_count++] = (flat_link){reference, old.at, type};
}

size_t flat_add_copy(flat_builder *builder, size_t reference, flat_object old, const flat_type *type,
                     uint32_t without) {
    const size_t unknown = flat_unknown_slot(old, type);
    if (unknown && !builder->broken)
        builder->broken = !failed(builder->why,
                                  "the %s at byte %zu uses field %zu, which MNN 3.6.1 does not define, so it "
                                  "cannot be rewritten",
                                  type->name, old.at, unknown);
    const size_t table = flat_add_table(builder, reference, type);
    for (size_t slot = 0; slot < type->slot_count; slot++) {
        if (!flat_has(old, slot) || (without & FLAT_SLOT(slot)))
            continue;
        const flat_type *field = flat_slot_type(old, type, slot);
        if (field->kind == FLAT_SCALAR)
            flat_set_integer(builder, table, slot, (int32_t)flat_scalar(old, slot, field->size, 0));
        else if (field->kind != FLAT_VECTOR || flat_length(flat_child(old, slot)) > 0)
            flat_link_old(builder, flat_field(builder, table, slot), flat_child(old, slot), field);
    }
    return table;
}

void flat_builder_free(flat_builder *builder) {
    free(builder->bytes);
    free(builder->links);
    *builder = (flat_builder){0};
}
