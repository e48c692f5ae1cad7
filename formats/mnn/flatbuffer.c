#include "formats/mnn/flatbuffer.h"

#include "base/numbers.h"

uint32_t flat_load(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint32_t)bytes[i] << 8 * i;
    return value;
}

static uint32_t word_at(const uint8_t *buffer, size_t at) { return flat_load(buffer + at, FLAT_WORD); }

static int64_t vtable_position(flat_object table) {
    return (int64_t)table.at - (int32_t)word_at(table.buffer, table.at);
}

static size_t vtable_word(flat_object table, size_t i) {
    return flat_load(table.buffer + vtable_position(table) + i * VTABLE_WORD, VTABLE_WORD);
}

static size_t table_size(flat_object table) { return vtable_word(table, 1); }

static size_t slot_count(flat_object table) {
    return table.at ? (vtable_word(table, 0) - VTABLE_HEADER) / VTABLE_WORD : 0;
}

static size_t slot_offset(flat_object table, size_t slot) {
    return slot < slot_count(table) ? vtable_word(table, 2 + slot) : 0;
}

static flat_object follow(const uint8_t *buffer, size_t reference) {
    return (flat_object){buffer, reference + word_at(buffer, reference)};
}

bool flat_has(flat_object table, size_t slot) { return slot_offset(table, slot) != 0; }

size_t flat_unknown_slot(flat_object table, const flat_type *type) {
    for (size_t slot = type->slot_count; slot > 0 && slot < slot_count(table); slot++)
        if (flat_has(table, slot))
            return slot;
    return 0;
}

const flat_type *flat_slot_type(flat_object table, const flat_type *type, size_t slot) {
    const flat_type *declared = type->slots[slot];
    return declared->kind == FLAT_UNION ? declared->member(flat_scalar(table, slot - 1, 1, 0)) : declared;
}

uint32_t flat_scalar(flat_object table, size_t slot, size_t size, uint32_t fallback) {
    const size_t offset = slot_offset(table, slot);
    return offset ? flat_load(table.buffer + table.at + offset, size) : fallback;
}

int32_t flat_i32(flat_object table, size_t slot, int32_t fallback) {
    return (int32_t)flat_scalar(table, slot, sizeof(int32_t), (uint32_t)fallback);
}

int32_t flat_i8(flat_object table, size_t slot, int8_t fallback) {
    return (int8_t)flat_scalar(table, slot, 1, (uint8_t)fallback);
}

float flat_f32(flat_object table, size_t slot, float fallback) {
    return qnt_f32_from_bits(flat_scalar(table, slot, sizeof(float), qnt_f32_bits(fallback)));
}

flat_object flat_child(flat_object table, size_t slot) {
    const size_t offset = slot_offset(table, slot);
    return offset ? follow(table.buffer, table.at + offset) : (flat_object){table.buffer, 0};
}

size_t flat_length(flat_object vector) { return vector.at ? word_at(vector.buffer, vector.at) : 0; }

const void *flat_elements(flat_object vector) { return vector.buffer + vector.at + FLAT_WORD; }

flat_object flat_item(flat_object vector, size_t i) {
    return follow(vector.buffer, vector.at + FLAT_WORD * (1 + i));
}

int32_t flat_i32_item(flat_object vector, size_t i) {
    return (int32_t)word_at(vector.buffer, vector.at + FLAT_WORD * (1 + i));
}

const char *flat_text(flat_object string) { return string.at ? flat_elements(string) : ""; }

static bool refuse(flat_walker *walker, const flat_span *span, const char *fault) {
    return failed(walker->why, "the %s at byte %zu %s", span->type->name, span->begin, fault);
}

static bool fits(const flat_walker *walker, size_t at, uint64_t size) {
    return at <= walker->size && size <= walker->size - at;
}

static bool accept_span(flat_walker *walker, flat_span *span, uint64_t size) {
    if (!fits(walker, span->begin, size))
        return refuse(walker, span, "runs past the end of the file");
    span->end = span->begin + (size_t)size;
    if (walker->visit)
        walker->visit(walker->context, span);
    return true;
}

static size_t inline_size(const flat_type *type) {
    return type->kind == FLAT_SCALAR ? type->size : FLAT_WORD;
}

static bool accept_vtable(flat_walker *walker, const flat_span *owner) {
    const flat_object table = {walker->buffer, owner->begin};
    const int64_t at = vtable_position(table);
    if (at < 0 || (size_t)at % VTABLE_WORD != 0 || !fits(walker, (size_t)at, VTABLE_HEADER))
        return refuse(walker, owner, "has a vtable that is outside the file or misaligned");
    const size_t size = vtable_word(table, 0);
    if (size < VTABLE_HEADER || size % VTABLE_WORD != 0 || !fits(walker, (size_t)at, size) ||
        table_size(table) < FLAT_WORD)
        return refuse(walker, owner, "has a vtable with an impossible size");
    return accept_span(walker, &(flat_span){.begin = (size_t)at, .referrer = owner->begin}, size);
}

/* The recursion below is no deeper than the schema, which has no cycles. */
/* NOLINTBEGIN(misc-no-recursion) */
static bool walk_object(flat_walker *walker, flat_span span);

static bool walk_reference(flat_walker *walker, const flat_span *owner, size_t at, const flat_type *type) {
    /* Each takes a word, so there can only be more if tables are shared, which would multiply the work. */
    if (++walker->references > walker->size / FLAT_WORD)
        return refuse(walker, owner, "is shared too often");
    const uint32_t distance = word_at(walker->buffer, at);
    if (distance == 0 || !fits(walker, at, distance))
        return refuse(walker, owner, distance ? "refers past the end of the file" : "has a null reference");
    return walk_object(walker, (flat_span){.type = type, .begin = at + distance, .referrer = at});
}

static bool walk_table(flat_walker *walker, flat_span *span) {
    const flat_object table = {walker->buffer, span->begin};
    if (!accept_vtable(walker, span) || !accept_span(walker, span, table_size(table)))
        return false;
    for (size_t slot = 0; slot < span->type->slot_count; slot++) {
        const size_t offset = slot_offset(table, slot);
        if (offset == 0)
            continue;
        const flat_type *type = flat_slot_type(table, span->type, slot);
        const size_t size = inline_size(type);
        if (offset < FLAT_WORD || offset + size > table_size(table) || offset % size != 0)
            return refuse(walker, span, "has a field that is outside the table or misaligned");
        if (type->kind != FLAT_SCALAR && !walk_reference(walker, span, table.at + offset, type))
            return false;
    }
    return true;
}

static bool walk_vector(flat_walker *walker, flat_span *span) {
    const flat_type *element = span->type->element;
    const uint64_t length = word_at(walker->buffer, span->begin);
    if (!accept_span(walker, span, FLAT_WORD + length * inline_size(element)))
        return false;
    if (element->kind != FLAT_SCALAR)
        for (size_t at = span->begin + FLAT_WORD; at < span->end; at += FLAT_WORD)
            if (!walk_reference(walker, span, at, element))
                return false;
    return true;
}

static bool walk_object(flat_walker *walker, flat_span span) {
    if (!fits(walker, span.begin, FLAT_WORD))
        return refuse(walker, &span, "lies past the end of the file");
    if (span.begin == 0 || span.begin % FLAT_WORD != 0)
        return refuse(walker, &span, "is misplaced");
    if (span.type->kind == FLAT_TABLE)
        return walk_table(walker, &span);
    if (span.type->kind == FLAT_VECTOR)
        return walk_vector(walker, &span);
    if (!accept_span(walker, &span, FLAT_WORD + (uint64_t)word_at(walker->buffer, span.begin) + 1))
        return false;
    return walker->buffer[span.end - 1] == '\0' || refuse(walker, &span, "lacks its terminating zero");
}
/* NOLINTEND(misc-no-recursion) */

bool flat_walk(flat_walker *walker, size_t at, const flat_type *type) {
    return walk_object(walker, (flat_span){.type = type, .begin = at});
}
