/* The CPU time that Linux's control groups allow, as containers and job schedulers set it. */
#ifndef QNT_SUPPORT_CGROUP_H
#define QNT_SUPPORT_CGROUP_H

#include <stddef.h>

/* The tightest quota on this process's groups and their parents, in CPUs, rounded up; SIZE_MAX if there is
 * none. `root` holds proc/ and sys/, and is "" for the system's own. */
size_t cgroup_cpu_limit(const char *root);

#endif
