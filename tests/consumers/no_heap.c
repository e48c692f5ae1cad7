/* With -Wl,--wrap for each of these, any allocation in the program's own objects aborts it. */
#include <stdlib.h>

void *__wrap_malloc(size_t bytes __attribute__((unused))) { abort(); }
void *__wrap_calloc(size_t count __attribute__((unused)), size_t bytes __attribute__((unused))) { abort(); }
void *__wrap_realloc(void *old __attribute__((unused)), size_t bytes __attribute__((unused))) { abort(); }
