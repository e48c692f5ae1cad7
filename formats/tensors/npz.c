/* An .npz file is a zip archive of .npy files. */
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "formats/tensors/npy.h"
#include "support/text.h"

/* Deflate cannot shrink data further, so a member that claims more is damaged. */
enum { BEST_DEFLATE_RATIO = 1032 };

static bool damaged(zip_error_t *error, failure *why) {
    return failed(why, "the zip archive is truncated, damaged or not supported: %s",
                  zip_error_strerror(error));
}

static bool read_exactly(zip_file_t *member, void *bytes, size_t size, failure *why) {
    for (size_t done = 0; done < size;) {
        const zip_int64_t count = zip_fread(member, (char *)bytes + done, size - done);
        if (count < 0)
            return damaged(zip_file_get_error(member), why);
        if (count == 0)
            return failed(why, "truncated inside the zip archive");
        done += (size_t)count;
    }
    return true;
}

static bool parse_header(zip_file_t *member, size_t size, uint8_t *header, tensor_entry *entry,
                         failure *why) {
    const size_t prefix = size < NPY_LONGEST_PREFIX ? size : NPY_LONGEST_PREFIX;
    size_t header_size;
    return read_exactly(member, header, prefix, why) && npy_header_size(header, size, &header_size, why) &&
           read_exactly(member, header + prefix, header_size > prefix ? header_size - prefix : 0, why) &&
           npy_parse(header, size, entry, why);
}

static bool name_entry(tensor_entry *entry, const char *member_name, failure *why) {
    entry->name = utf8_repaired(member_name);
    if (!entry->name)
        return failed_memory(why);
    char *suffix = strrchr(entry->name, '.');
    if (suffix && strcmp(suffix, ".pkl") == 0)
        return failed(why, "this is a PyTorch pickle; save it as .safetensors");
    if (suffix && strcmp(suffix, ".npy") == 0)
        *suffix = '\0';
    return true;
}

static bool parse_member(tensor_file *file, size_t index, uint8_t *header, tensor_entry *entry,
                         failure *why) {
    entry->member = index;
    zip_stat_t status;
    if (zip_stat_index(file->archive, index, 0, &status) != 0)
        return damaged(zip_get_error(file->archive), why);
    if (!name_entry(entry, status.name, why))
        return false;
    if (status.comp_size > file->input.size || status.size / BEST_DEFLATE_RATIO > status.comp_size)
        return failed(why, "tensor '%s' claims more bytes than the archive can hold", entry->name);
    zip_file_t *member = zip_fopen_index(file->archive, index, 0);
    const bool ok = member ? parse_header(member, (size_t)status.size, header, entry, why)
                           : damaged(zip_get_error(file->archive), why);
    if (member)
        zip_fclose(member);
    return ok || failed_in(why, "tensor '%s'", entry->name);
}

static bool open_archive(tensor_file *file, failure *why) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(file->input.bytes, file->input.size, 0, &error);
    file->archive = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!file->archive) {
        damaged(&error, why);
        zip_source_free(source);
    }
    zip_error_fini(&error);
    return file->archive != NULL;
}

static bool parse(tensor_file *file, failure *why) {
    if (!open_archive(file, why) ||
        !allocate_entries(file, (size_t)zip_get_num_entries(file->archive, 0), why))
        return false;
    uint8_t *header = malloc(NPY_LONGEST_PREFIX + NPY_HEADER_LIMIT);
    bool ok = header || failed_memory(why);
    const size_t members = file->count;
    file->texts = json_array();
    file->count = 0;
    for (size_t index = 0; ok && index < members; index++) {
        tensor_entry entry = {0};
        ok = parse_member(file, index, header, &entry, why);
        if (entry.element == &npy_text) {
            ok = json_array_append_new(file->texts, json_string(entry.name)) == 0 || failed_memory(why);
            free(entry.name);
        } else {
            file->entries[file->count++] = entry;
        }
    }
    free(header);
    return ok;
}

static bool skip_header(zip_file_t *member, size_t size, failure *why) {
    uint8_t skipped[256];
    for (size_t step; size > 0; size -= step) {
        step = size < sizeof skipped ? size : sizeof skipped;
        if (!read_exactly(member, skipped, step, why))
            return false;
    }
    return true;
}

/* libzip compares checksums only when a read reaches the end. */
static bool check_end(zip_file_t *member, failure *why) {
    uint8_t extra;
    const zip_int64_t count = zip_fread(member, &extra, 1);
    if (count < 0)
        return damaged(zip_file_get_error(member), why);
    return count == 0 || failed(why, "it is longer than the zip archive says");
}

static bool extract(const tensor_file *file, const tensor_entry *entry, void *data, failure *why) {
    zip_file_t *member = zip_fopen_index(file->archive, entry->member, 0);
    if (!member)
        return damaged(zip_get_error(file->archive), why);
    const bool ok = skip_header(member, entry->offset, why) && read_exactly(member, data, entry->size, why) &&
                    check_end(member, why);
    zip_fclose(member);
    return ok;
}

static void close_archive(tensor_file *file) {
    json_decref(file->texts);
    if (file->archive)
        zip_discard(file->archive);
}

/* A safetensors file starts so too if its header has that length, and is then followed by JSON. */
static bool sniff(const input_file *input) {
    return (starts_with(input, "PK\3\4") || starts_with(input, "PK\5\6")) &&
           !(input->size > 8 && read_little_endian(input->bytes, 8) <= input->size && input->bytes[8] == '{');
}

const container npz_container = {".npz", .sniff = sniff, parse, extract, close_archive, .holds = NULL};
