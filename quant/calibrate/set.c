/* Observers by name. */
#include "dispatch/platform.h"
#include "quant/calibrate/observer.h"
#include "quant/checks.h"

typedef struct set_entry {
    char *name;
    qnt_observer *observer;
} set_entry;

struct qnt_observer_set {
    qnt_calibration calibration;
    qnt_list entries;
    size_t *slots; /* a hash table of entries' numbers plus 1, at most half full */
    size_t slot_count;
};

static set_entry *set_entry_at(const qnt_observer_set *set, size_t index) {
    return (set_entry *)set->entries.items + index;
}

/* The slot that holds the name, or the empty one where it belongs. The hash is FNV-1a. */
static size_t *set_slot_of(const qnt_observer_set *set, const char *name) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (const char *c = name; *c; c++)
        hash = (hash ^ (uint8_t)*c) * 0x100000001B3U;
    for (size_t probe = (size_t)(hash ^ hash >> 32);; probe++) {
        size_t *slot = &set->slots[probe & (set->slot_count - 1)];
        if (*slot == 0 || qnt_same_text(set_entry_at(set, *slot - 1)->name, name))
            return slot;
    }
}

static qnt_status set_make_room(qnt_observer_set *set) {
    QNT_TRY(qnt_list_reserve(&set->entries, 1, sizeof(set_entry)));
    if (2 * set->entries.count < set->slot_count)
        return QNT_OK;
    const size_t slot_count = qnt_max_size(2 * set->slot_count, 16);
    size_t *slots = qnt_allocate_array(slot_count, sizeof *slots);
    QNT_REQUIRE(slots, QNT_ERROR_MEMORY);
    qnt_release(set->slots);
    set->slots = slots;
    set->slot_count = slot_count;
    for (size_t i = 0; i < set->entries.count; i++)
        *set_slot_of(set, set_entry_at(set, i)->name) = i + 1;
    return QNT_OK;
}

static qnt_observer *set_lookup(const qnt_observer_set *set, const char *name) {
    const size_t number = set->slots ? *set_slot_of(set, name) : 0;
    return number ? set_entry_at(set, number - 1)->observer : NULL;
}

qnt_status qnt_observer_set_create(const qnt_calibration *calibration, qnt_observer_set **set) {
    qnt_calibration checked;
    QNT_REQUIRE(set, QNT_ERROR_NULL);
    QNT_TRY(qnt_check_calibration(calibration, &checked));
    qnt_observer_set *made = qnt_allocate(sizeof *made);
    QNT_REQUIRE(made, QNT_ERROR_MEMORY);
    made->calibration = checked;
    *set = made;
    return QNT_OK;
}

void qnt_observer_set_free(qnt_observer_set *set) {
    if (!set)
        return;
    for (size_t i = 0; i < set->entries.count; i++) {
        qnt_release(set_entry_at(set, i)->name);
        qnt_observer_free(set_entry_at(set, i)->observer);
    }
    qnt_list_free(&set->entries);
    qnt_release(set->slots);
    qnt_release(set);
}

void qnt_observer_set_reset(qnt_observer_set *set) {
    for (size_t i = 0; i < qnt_observer_set_size(set); i++)
        qnt_observer_reset(set_entry_at(set, i)->observer);
}

static qnt_status set_add(qnt_observer_set *set, const char *name) {
    QNT_TRY(set_make_room(set));
    set_entry *entry = set_entry_at(set, set->entries.count);
    const size_t bytes = strlen(name) + 1;
    QNT_TRY(qnt_observer_create(&set->calibration, &entry->observer));
    entry->name = qnt_allocate(bytes);
    if (!entry->name) {
        qnt_observer_free(entry->observer);
        return QNT_ERROR_MEMORY;
    }
    memcpy(entry->name, name, bytes);
    *set_slot_of(set, name) = ++set->entries.count;
    return QNT_OK;
}

qnt_status qnt_observer_set_get(qnt_observer_set *set, const char *name, qnt_observer **observer) {
    QNT_REQUIRE(set && name && observer, QNT_ERROR_NULL);
    if (!set_lookup(set, name))
        QNT_TRY(set_add(set, name));
    *observer = set_lookup(set, name);
    return QNT_OK;
}

qnt_status qnt_observer_set_find(const qnt_observer_set *set, const char *name,
                                 const qnt_observer **observer) {
    QNT_REQUIRE(set && name && observer, QNT_ERROR_NULL);
    const qnt_observer *found = set_lookup(set, name);
    QNT_REQUIRE(found, QNT_ERROR_NOT_FOUND);
    *observer = found;
    return QNT_OK;
}

size_t qnt_observer_set_size(const qnt_observer_set *set) { return set ? set->entries.count : 0; }

qnt_status qnt_observer_set_entry(const qnt_observer_set *set, size_t index, const char **name,
                                  const qnt_observer **observer) {
    QNT_REQUIRE(set && name && observer, QNT_ERROR_NULL);
    QNT_REQUIRE(index < set->entries.count, QNT_ERROR_NOT_FOUND);
    *name = set_entry_at(set, index)->name;
    *observer = set_entry_at(set, index)->observer;
    return QNT_OK;
}

const qnt_calibration *qnt_observer_set_calibration(const qnt_observer_set *set) {
    return set ? &set->calibration : NULL;
}

qnt_status qnt_observer_set_merge(qnt_observer_set *into, const qnt_observer_set *from) {
    QNT_REQUIRE(into && from, QNT_ERROR_NULL);
    QNT_TRY(qnt_check_mergeable(&into->calibration, &from->calibration));
    for (size_t i = 0; i < from->entries.count; i++) {
        const set_entry *entry = set_entry_at(from, i);
        const qnt_observer *namesake = set_lookup(into, entry->name);
        QNT_REQUIRE(!entry->observer->damaged, QNT_ERROR_MEMORY);
        if (namesake)
            QNT_TRY(qnt_observer_check_merge(namesake, entry->observer));
    }
    qnt_status status = QNT_OK;
    for (size_t i = 0; i < from->entries.count && status == QNT_OK; i++) {
        qnt_observer *observer = NULL;
        status = qnt_observer_set_get(into, set_entry_at(from, i)->name, &observer);
        if (status == QNT_OK)
            status = qnt_observer_merge(observer, set_entry_at(from, i)->observer);
    }
    /* Some have merged and some have not, so none may pass for whole. */
    for (size_t i = 0; status != QNT_OK && i < into->entries.count; i++)
        set_entry_at(into, i)->observer->damaged = true;
    return status;
}
