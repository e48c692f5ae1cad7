/* Prints the best tier on a system that is only pretended: the headers in this folder stand in for its own,
 * and this file for its answers. The arguments are the features that it reports. */
#include <stdio.h>
#include <string.h>

#include "aarch64/armreg.h"
#include "dispatch/tiers.h"
#include "sys/auxv.h"
#include "sys/sysctl.h"

static char **offered;

static bool offers(const char *feature) {
    for (char **word = offered; *word; word++) {
        if (strcmp(*word, feature) == 0)
            return true;
    }
    return false;
}

/* A feature that is absent has every other bit set, so that a wrong mask shows. */
static unsigned long field(const char *feature, unsigned shift, unsigned long mask) {
    return offers(feature) ? 1UL << shift : ~(mask << shift);
}

int elf_aux_info(int type, void *value, int size) {
    *(unsigned long *)value = type == AT_HWCAP ? field("dotprod", 20, 1) : field("i8mm", 13, 1);
    return size != sizeof(unsigned long);
}

int sysctlbyname(const char *name, void *value, size_t *size, const void *in, size_t in_size) {
    (void)in;
    (void)in_size;
    if (strcmp(name, "machdep.cpu0.cpu_id") == 0)
        *(struct aarch64_sysctl_cpu_id *)value =
            (struct aarch64_sysctl_cpu_id){0, field("dotprod", 44, 15), field("i8mm", 52, 15)};
    else if (strcmp(name, "kern.osrelease") == 0)
        snprintf(value, *size, "%s", offered[0]);
    else if (offers(name))
        *(int *)value = 1;
    else
        return -1;
    return 0;
}

int IsProcessorFeaturePresent(unsigned long feature);
int IsProcessorFeaturePresent(unsigned long feature) {
    char number[24];
    snprintf(number, sizeof number, "%lu", feature);
    return offers(number);
}

int main(int count, char **arguments) {
    (void)count;
    offered = arguments + 1;
    puts(qnt_tier_name((qnt_tier)(31 - __builtin_clz(qnt_detect_tiers()))));
    return 0;
}
