#include "bench/timing/peers.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

static bool load_module(peer_set *peers, const char *folder, const char *name, failure *why) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return failed(why, "cannot load a peer: %s", dlerror());
    const bench_peer *module = dlsym(handle, "bench_peer_module");
    if (!module || module->abi != BENCH_PEER_ABI)
        return failed(why, "%s: not a peer module for this release; rebuild or remove it", path);
    if (peers->count == PEERS_MAX)
        return failed(why, "more than %d peer modules", PEERS_MAX);
    peers->modules[peers->count] = module;
    peers->versions[peers->count++] = module->start(peers->tier);
    return true;
}

static int is_module(const struct dirent *entry) {
    return fnmatch("*.so", entry->d_name, 0) == 0 || fnmatch("*.dylib", entry->d_name, 0) == 0;
}

static bool load_folder(peer_set *peers, const char *folder, failure *why) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_module, alphasort);
    bool ok = count >= 0 || failed_errno(why, "%s", folder);
    for (int i = 0; i < count; i++) {
        ok = ok && load_module(peers, folder, entries[i]->d_name, why);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool find_program(char path[PATH_MAX]) {
#ifdef __APPLE__
    char started_as[PATH_MAX];
    return _NSGetExecutablePath(started_as, &(uint32_t){PATH_MAX}) == 0 && realpath(started_as, path);
#else
    return realpath("/proc/self/exe", path);
#endif
}

static bool load_beside_program(peer_set *peers, failure *why) {
    char program[PATH_MAX], folder[PATH_MAX + 16];
    if (!find_program(program))
        return true;
    snprintf(folder, sizeof folder, "%s/bench/peers", dirname(program));
    return access(folder, F_OK) != 0 || load_folder(peers, folder, why);
}

bool peers_load(peer_set *peers, const char *tier, failure *why) {
    *peers = (peer_set){.tier = tier};
    const char *listed = getenv("QUANTKERN_PEERS");
    char *folders = strdup(listed ? listed : ""), *rest = folders;
    bool ok = folders ? load_beside_program(peers, why) : failed_memory(why);
    while (ok && rest) {
        const char *folder = strsep(&rest, ":");
        ok = !*folder || load_folder(peers, folder, why);
    }
    free(folders);
    return ok;
}

bool peers_do(const peer_set *peers, const char *operation) {
    for (size_t i = 0; operation && i < peers->count; i++) {
        for (size_t k = 0; peers->versions[i] && k < peers->modules[i]->count; k++) {
            if (strcmp(peers->modules[i]->adapters[k].operation, operation) == 0)
                return true;
        }
    }
    return false;
}
