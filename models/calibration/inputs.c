#include "models/calibration/inputs.h"

#include <ctype.h>
#include <dirent.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/tensors/reader.h"
#include "support/overwrite.h"
#include "support/paths.h"

bool input_is_state(const input_file *input) {
    return input->size >= strlen(QNT_STATE_MAGIC) &&
           memcmp(input->bytes, QNT_STATE_MAGIC, strlen(QNT_STATE_MAGIC)) == 0;
}

bool can_be_read_twice(const char *path) {
    struct stat status;
    return stat(path, &status) != 0 || S_ISREG(status.st_mode);
}

static bool holds_state(const char *path) {
    input_file input = {0};
    failure ignored;
    const bool found =
        can_be_read_twice(path) && input_open(&input, path, &ignored) && input_is_state(&input);
    input_close(&input);
    return found;
}

static bool has_any_suffix(const char *path, const char *const *suffixes) {
    while (*suffixes && !path_has_suffix(path, *suffixes))
        suffixes++;
    return *suffixes != NULL;
}

/* ---- Outputs ---- */

static bool is_for_tensors(const char *path) {
    static const char *const suffixes[] = {".npy",  ".npz", ".safetensors", ".gguf", ".mnn",
                                           ".onnx", ".pt",  ".pth",         NULL};
    failure ignored;
    tensor_file *file = can_be_read_twice(path) ? tensor_file_open(path, "x", &ignored) : NULL;
    const bool found = file || has_any_suffix(path, suffixes);
    tensor_file_close(file);
    return found;
}

/* In `-o *.npy` the name was forgotten, and the shell has put the first batch in its place. */
static bool check_output(const char *option, const char *path, failure *why) {
    if (path && strcmp(path, "-") == 0)
        return failed(why, "%s needs a file's name; --json prints the table", option);
    return !path || !is_for_tensors(path) ||
           failed(why, "%s %s: that is a tensor file, which calibrate never writes; is the name missing?",
                  option, path);
}

static bool check_outputs(const calibrate_settings *settings, failure *why) {
    const char *table = settings->table_path, *state = settings->state_path;
    if (table && state && paths_are_one_place(table, state))
        return failed(why, "-o and --state name the same file");
    if (table && !settings->force && holds_state(table))
        return failed(why, "-o %s: that is a saved state; --force replaces it with the table", table);
    return check_output("-o", table, why) && check_output("--state", state, why);
}

static bool is_output(const calibrate_settings *settings, const char *path) {
    return (settings->table_path && paths_are_one_file(path, settings->table_path)) ||
           (settings->state_path && paths_are_one_file(path, settings->state_path));
}

/* ---- Folders ---- */

/* Takes over `path`, which is NULL after a lack of memory. */
static bool add_path(string_list *paths, char *path, failure *why) {
    if (path && string_list_add(paths, NULL)) {
        paths->items[paths->count - 1] = path;
        return true;
    }
    free(path);
    return failed_memory(why);
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

/* Runs of digits compare as numbers, whatever their padding, and all else as bytes, whatever the locale. */
static int in_natural_order(const struct dirent **first, const struct dirent **second) {
    for (const char *a = (*first)->d_name, *b = (*second)->d_name; *a || *b;) {
        size_t length = 1;
        if (isdigit((unsigned char)*a) && isdigit((unsigned char)*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            length = strspn(a, "0123456789");
            const size_t other = strspn(b, "0123456789");
            if (length != other)
                return length < other ? -1 : 1;
        }
        const int order = memcmp(a, b, length);
        if (order)
            return order;
        a += length;
        b += length;
    }
    return strcmp((*first)->d_name, (*second)->d_name);
}

/* Any regular file but a note is read, so that a damaged batch is an error and not a silent gap. */
static bool may_be_batch(const calibrate_settings *settings, const char *path) {
    static const char *const notes[] = {".json", ".txt", ".md", ".csv", ".log", NULL};
    return can_be_read_twice(path) && !has_any_suffix(path, notes) && !is_output(settings, path);
}

static bool add_entry(const calibrate_settings *settings, const char *folder, const char *name,
                      string_list *batches, string_list *states, failure *why) {
    char *path = path_in_folder(folder, name);
    if (!path)
        return failed_memory(why);
    if (holds_state(path))
        return add_path(states, path, why);
    if (may_be_batch(settings, path))
        return add_path(batches, path, why);
    settings->warn("skipping %s, which is not a batch", path);
    free(path);
    return true;
}

static bool add_states(const calibrate_settings *settings, const string_list *states, bool among_batches,
                       string_list *paths, failure *why) {
    for (size_t i = 0; i < states->count; i++) {
        const char *path = states->items[i];
        if (among_batches)
            settings->warn("skipping %s: a state among batches would count them twice", path);
        else if (is_output(settings, path))
            return failed(why, "%s is both an output and one of the folder's states; write elsewhere", path);
        else if (!add_path(paths, strdup(path), why))
            return false;
    }
    return true;
}

static bool add_folder(const calibrate_settings *settings, const char *folder, string_list *paths,
                       failure *why) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, in_natural_order);
    if (count < 0)
        return failed_errno(why, "%s: cannot list the folder", folder);
    const size_t before = paths->count;
    string_list states = {0};
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && add_entry(settings, folder, entries[i]->d_name, paths, &states, why);
        free(entries[i]);
    }
    free(entries);
    ok = ok && add_states(settings, &states, paths->count > before, paths, why);
    free_inputs(&states);
    return ok && (paths->count > before || failed(why, "%s: the folder holds no batches", folder));
}

/* `named` tells for each operand whether it is a state. */
static bool names_every_batch_beside(const calibrate_settings *settings, const json_t *named,
                                     const char *state) {
    char *folder = path_beside(state, ".");
    DIR *listing = folder ? opendir(folder) : NULL;
    free(folder);
    if (!listing)
        return false;
    bool any = false, all = true;
    for (const struct dirent *entry; all && (entry = readdir(listing));) {
        char *path = is_visible(entry) ? path_beside(state, entry->d_name) : NULL;
        const json_t *is_state = path ? json_object_get(named, path) : NULL;
        if (path && !json_is_true(is_state) && may_be_batch(settings, path)) {
            any |= is_state != NULL;
            all = is_state || holds_state(path);
        }
        free(path);
    }
    closedir(listing);
    return any && all;
}

/* The shell's glob for a whole folder takes in a state that was made from the batches beside it. */
static bool check_named_states(const calibrate_settings *settings, failure *why) {
    const string_list *operands = &settings->operands;
    json_t *named = json_object();
    for (size_t i = 0; i < operands->count; i++)
        json_object_set_new_nocheck(named, operands->items[i], json_boolean(holds_state(operands->items[i])));
    bool ok = true;
    for (size_t i = 0; ok && i < operands->count; i++) {
        const char *path = operands->items[i];
        if (json_is_true(json_object_get(named, path)) && names_every_batch_beside(settings, named, path))
            ok = failed(why,
                        "%s: this state comes with every batch of its folder, and may count them twice. Name "
                        "the folder alone to leave it out, or the state and the folder to add it",
                        path);
    }
    json_decref(named);
    return ok;
}

bool list_inputs(const calibrate_settings *settings, string_list *paths, failure *why) {
    bool ok = check_outputs(settings, why) && check_named_states(settings, why);
    for (size_t i = 0; ok && i < settings->operands.count; i++) {
        const char *operand = settings->operands.items[i];
        ok = path_is_folder(operand) ? add_folder(settings, operand, paths, why)
                                     : add_path(paths, strdup(operand), why);
    }
    const char *const outputs[] = {settings->table_path, settings->state_path};
    return ok && (settings->force || outputs_spare_inputs(outputs, 2, paths->items, paths->count, why));
}

void free_inputs(string_list *paths) {
    for (size_t i = 0; i < paths->count; i++)
        free((char *)paths->items[i]);
    string_list_free(paths);
}
