"""The kernels of every tier, each in a region that is compiled for that tier's instructions."""

import re

from lib.tiers import TIERS, Tier

from . import ROOT, conditions
from .choice import Choice
from .families import NAMES, rows_macro
from .includes import Expander
from .kernels import KERNELS
from .suffixes import add_suffix

# A compiler's intrinsics must be declared outside the regions that have a target.
INTRINSICS = re.compile(r"^#include <(?:\w+intrin|arm_\w+|wasm_\w+)\.h>\n", re.MULTILINE)


def facts_of(tier: Tier) -> conditions.Facts:
    facts = {f"QNT_ON({other.vocabulary})": other.vocabulary == tier.vocabulary for other in TIERS.values()}
    return facts | {f"QNT_ON_{other.arch.upper()}": other.arch == tier.arch for other in TIERS.values()}


def gcc_arm_target(march: str) -> str:
    """Shared inline functions have the user's features, so a region must keep those: gcc adds to them with
    "+EXTENSION" and drops them with "arch=". But binutils 2.40 takes the extensions only from Armv8.2 on."""
    return f"""#if defined(__ARM_FEATURE_DOTPROD) || defined(__ARM_FEATURE_FP16_SCALAR_ARITHMETIC) || \\
    defined(__ARM_FEATURE_SHA3) || defined(__ARM_FEATURE_JCVT) /* the signs of Armv8.2 or later */
#pragma GCC target("{march[march.index("+") :]}")
#elif defined(__ARM_FEATURE_AES) || defined(__ARM_FEATURE_SHA2)
#pragma GCC target("arch={march}+crypto")
#else
#pragma GCC target("arch={march}")
#endif"""


def targeted(tier: Tier, body: str) -> str:
    features = [flag[2:] for flag in tier.flags if flag.startswith("-m")]
    if not features:
        return body
    for_gcc = f'#pragma GCC target("{",".join(features)}")'
    if tier.arch == "arm":  # the last -march counts
        for_gcc = gcc_arm_target(features[-1].removeprefix("arch="))
        features = features[-1].split("+")[1:]
    return f"""
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("{",".join(features)}"))), apply_to = function)
#else
#pragma GCC push_options
{for_gcc}
#endif
{body}
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
"""


def unwanted(families: list[str], kernels: set[str]) -> str:
    """A family's file defines all its kernels. If declared static first, the unused ones are dropped."""
    return "".join(
        f"static {kernel.type} KERNEL({name});\n"
        for name, kernel in KERNELS.items()
        if kernel.family in families and name not in kernels
    )


def region(expander: Expander, tier: Tier, kernels: set[str]) -> str:
    families = [name for name in NAMES if any(KERNELS[kernel].family == name for kernel in kernels)]
    paths = [f"kernels/{family}/{stem}.c" for family in families for stem in tier.stems]
    seen: set[str] = set()
    body = "".join(expander.expand(path, facts_of(tier), seen) for path in paths if (ROOT / path).exists())
    intrinsics = "".join(sorted(set(INTRINSICS.findall(body))))
    if body:
        body = add_suffix(INTRINSICS.sub("", body), f"_{tier.name}")
        body = targeted(tier, unwanted(families, kernels) + body)
    # The chosen kernels are defined by now, and gcc objects to declaring them again under other options.
    absent = "".join(f"{rows_macro(name)}(QNT_DECLARE)\n" for name in NAMES if name not in families)
    table = expander.expand("dispatch/table.c").replace("QNT_KERNELS(QNT_DECLARE)\n", absent)
    body = f"\n#define QNT_TIER {tier.name}\n{intrinsics}{body}{table}"
    macros = sorted(set(re.findall(r"^#define (\w+)", body, re.MULTILINE)))
    body += "".join(f"#undef {macro}\n" for macro in macros)
    return body if tier.arch == "any" else f"\n#ifdef QNT_ARCH_{tier.arch.upper()}{body}#endif\n"


def all_regions(expander: Expander, choice: Choice) -> str:
    return "".join(region(expander, TIERS[name], choice.kernels) for name in choice.tiers)
