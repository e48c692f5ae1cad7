/* Runs the self-test, after changing the floating-point controls if the argument asks for that. */
#include <fenv.h>
#include <stdio.h>
#include <string.h>

#include <quantkern.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static void change_controls(const char *name) {
    (void)name;
#ifdef FE_UPWARD /* WebAssembly has no controls */
    if (strcmp(name, "upward") == 0)
        fesetround(FE_UPWARD);
    if (strcmp(name, "toward-zero") == 0)
        fesetround(FE_TOWARDZERO);
#endif
#ifdef __x86_64__
    if (strcmp(name, "flush-to-zero") == 0)
        _mm_setcsr(_mm_getcsr() | 0x8000);
    if (strcmp(name, "denormals-are-zero") == 0)
        _mm_setcsr(_mm_getcsr() | 0x0040);
#endif
}

int main(int argc, char **argv) {
    change_controls(argc > 1 ? argv[1] : "");
    const qnt_status status = qnt_self_test();
    printf("%s: %s\n", qnt_isa(), qnt_status_string(status));
    return status != QNT_OK;
}
