/* Runs a test in an empty folder of its own. */
#ifndef TESTS_UNIT_FILES_SCRATCH_H
#define TESTS_UNIT_FILES_SCRATCH_H

#include <dirent.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/output.h"
#include "tests/unit/testing.h"

static inline int enter_scratch(void **state) {
    char *folder = *state = strdup("/tmp/quantkern-test-XXXXXX");
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static inline int leave_scratch(void **state) {
    const int status = chdir("/") | nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return status;
}

#define TEST_IN_SCRATCH_FOLDER(name) TEST_BETWEEN(name, enter_scratch, leave_scratch)

static inline size_t count_entries(void) {
    DIR *listing = opendir(".");
    size_t count = 0;
    while (listing && readdir(listing))
        count++;
    if (listing)
        closedir(listing);
    return count - 2;
}

static inline void write_text(const char *path, const char *text) {
    failure why;
    assert_true(output_save(path, text, strlen(text), &why));
}

/* write_text, after making the folders on the way. */
static inline void put(const char *path, const char *text) {
    char folder[256];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0777);
    }
    write_text(path, text);
}

#endif
