/* A CPU with every feature of the first subleaves, as an Intel Mac with AVX-512 has. */
#define __get_cpuid(leaf, a, b, c, d) __get_cpuid_count(leaf, 0, a, b, c, d)
#define __get_cpuid_count(leaf, subleaf, a, b, c, d) (*(b) = *(c) = *(d) = ~0U, *(a) = 0)
