#include "cli/calibrate/inputs.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/common/command.h"
#include "support/paths.h"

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

/* Not alphasort, whose order depends on the locale. */
static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Any other file is read, so that a damaged batch is an error and not a silent gap in the data. */
static bool is_left_out(const char *path, const string_list *outputs) {
    for (size_t i = 0; i < outputs->count; i++) {
        if (paths_are_one_file(path, outputs->items[i])) {
            cli_warn("%s is an output, so it is not read with its folder", path);
            return true;
        }
    }
    static const char *const notes[] = {".json", ".txt", ".md", ".csv", ".log"};
    bool skipped = path_is_folder(path);
    for (size_t i = 0; i < sizeof notes / sizeof *notes; i++)
        skipped |= path_has_suffix(path, notes[i]);
    if (skipped)
        cli_warn("skipping %s, which is not a batch", path);
    return skipped;
}

static bool add_entry(const char *folder, const char *name, const string_list *outputs, string_list *paths,
                      failure *why) {
    char *path;
    if (asprintf(&path, "%s%s%s", folder, path_has_suffix(folder, "/") ? "" : "/", name) < 0)
        return failed_memory(why);
    if (!is_left_out(path, outputs))
        return add_path(paths, path, why);
    free(path);
    return true;
}

static bool add_folder(const char *folder, const string_list *outputs, string_list *paths, failure *why) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_visible, by_name);
    if (count < 0)
        return failed_errno(why, "%s: cannot list the folder", folder);
    const size_t before = paths->count;
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && add_entry(folder, entries[i]->d_name, outputs, paths, why);
        free(entries[i]);
    }
    free(entries);
    return ok && (paths->count > before || failed(why, "%s: the folder holds no batches", folder));
}

bool list_inputs(char *const *operands, size_t count, const string_list *outputs, string_list *paths,
                 failure *why) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = path_is_folder(operands[i]) ? add_folder(operands[i], outputs, paths, why)
                                         : add_path(paths, strdup(operands[i]), why);
    return ok;
}

void free_inputs(string_list *paths) {
    for (size_t i = 0; i < paths->count; i++)
        free((char *)paths->items[i]);
    string_list_free(paths);
}
