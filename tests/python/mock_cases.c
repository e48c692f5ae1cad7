/* A user's library for the tests of quantkern/cases.h. Macros change it. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <quantkern/cases.h>

#ifndef NAME
#define NAME "codes"
#endif
#ifndef CHANGED
#define CHANGED 0
#endif
#ifndef TYPE
#define TYPE QNT_INT4
#endif
#ifndef ENDING
#define ENDING raise(SIGSEGV)
#endif
#ifdef VERSION
#undef QNT_CASES_VERSION
#define QNT_CASES_VERSION VERSION
#endif

static void *set_up(qnt_case_job *job) {
    void **y = malloc(sizeof *y);
    job->tear_down = free;
    *y = job->output(job, TYPE, job->size);
    return y;
}

static void *decline(qnt_case_job *job) { return job->size == 8 ? NULL : set_up(job); }

/* As int4, 0 and 0 become -2 and 1. */
static void write_codes(void *state) { **(uint8_t **)state = CHANGED ? 0x1E : 0; }

static void nap(void *state) {
    (void)state;
    usleep(CHANGED ? 2000 : 60);
}

static void crash(void *state) {
    (void)state;
    if (CHANGED) {
        puts("last words");
        fflush(stdout);
        ENDING;
    }
}

static const qnt_case cases[] = {
    {NAME, 8, set_up, write_codes}, {"declines", 8, decline, write_codes},          {"naps", 8, set_up, nap},
    {"crashes", 8, set_up, crash},  {"resized", 8 << CHANGED, set_up, write_codes},
};
QNT_CASES(cases)
