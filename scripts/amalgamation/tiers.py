"""The kernels of every tier, each in a region that is compiled for that tier's instructions."""

import re
from dataclasses import dataclass

from . import ROOT, conditions
from .includes import Expander


@dataclass
class Tier:
    name: str
    features: str = ""  # for the target pragmas, as in kernels/meson.build
    clang_features: str = ""  # where clang spells them differently
    dot_product: bool = False  # it has only its own files, and borrows all other kernels


AVX2 = "avx2,fma,f16c"
AVX512 = AVX2 + ",avx512f,avx512bw,avx512dq,avx512vl"
X86 = [
    Tier("sse4", "sse4.1"),
    Tier("avx2", AVX2),
    Tier("avx512", AVX512),
    Tier("avx512vnni", AVX512 + ",avx512vnni", dot_product=True),
]
ARM = [Tier("neon"), Tier("neondot", "arch=armv8.2-a+dotprod", "dotprod", dot_product=True)]
SCALAR = Tier("scalar")


def facts_of(tier: Tier) -> conditions.Facts:
    facts = {f"QNT_ON({other.name})": other is tier for other in [SCALAR, *X86, *ARM]}
    return facts | {"QNT_ON_AVX512": tier.name.startswith("avx512"), "QNT_ON_ARM": tier in ARM}


def targeted(tier: Tier, body: str) -> str:
    if not tier.features or not body:
        return body
    for_clang = tier.clang_features or tier.features
    return f"""
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("{for_clang}"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("{tier.features}")
#endif
{body}
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
"""


def region(expander: Expander, tier: Tier, families: list[str]) -> str:
    stems = [tier.name] if tier is SCALAR or tier.dot_product else ["simd", tier.name]
    paths = [f"kernels/{family}/{stem}.c" for family in families for stem in stems]
    seen: set[str] = set()
    body = "".join(expander.expand(path, facts_of(tier), seen) for path in paths if (ROOT / path).exists())
    # The kernels are defined by now, and gcc objects to declaring them again under other options.
    table = expander.expand("dispatch/table.c").replace("QNT_KERNELS(QNT_ROW_DECLARATION)\n", "")
    body = f"\n#define QNT_TIER {tier.name}\n" + targeted(tier, body) + table
    macros = sorted(set(re.findall(r"^#define (\w+)", body, re.MULTILINE)))
    return body + "".join(f"#undef {macro}\n" for macro in macros)


def all_regions(expander: Expander, families: list[str]) -> str:
    def regions(tiers: list[Tier]) -> str:
        return "".join(region(expander, tier, families) for tier in tiers)

    return f"""{regions([SCALAR])}
#if defined(QNT_ARCH_X86)
#include <immintrin.h>
{regions(X86)}
#elif defined(QNT_ARCH_ARM)
#include <arm_neon.h>
{regions(ARM)}
#endif
"""
