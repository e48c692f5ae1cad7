# Sets library_flags and link_flags. They come after the parent's, and undo any that would make the library
# slow or inexact. Warnings are off, since the parent's -Werror is about its own code.
include(CheckCCompilerFlag)
set(CMAKE_REQUIRED_QUIET ON)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# Sets `result` to gcc's flags as this compiler spells them.
function(quantkern_spell result)
  if(MSVC)
    list(TRANSFORM ARGN PREPEND /clang:)
  endif()
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()

# The same for those that it has.
function(quantkern_supported result)
  quantkern_spell(flags ${ARGN})
  set(kept "")
  foreach(flag IN LISTS flags)
    string(MAKE_C_IDENTIFIER "QUANTKERN_HAS${flag}" answer)
    check_c_compiler_flag(${flag} ${answer})
    if(${answer})
      list(APPEND kept ${flag})
    endif()
  endforeach()
  set(${result} "${kept}" PARENT_SCOPE)
endfunction()

set(library_flags "")
set(link_flags "")
if(MSVC)
  # The checks of a debug build do not go with optimisation.
  foreach(name CMAKE_C_FLAGS CMAKE_C_FLAGS_DEBUG)
    string(REGEX REPLACE "[/-]RTC[1csu]+" "" ${name} "${${name}}")
  endforeach()
  list(APPEND library_flags /O2 /Ob2 /fp:precise /w)
endif()

if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
  list(APPEND library_flags /std:c11 /experimental:c11atomics)
elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
  set(exact -O3 -fno-fast-math)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # gcc keeps the parts of -ffast-math that were named on their own.
    list(APPEND exact -fno-unsafe-math-optimizations -fno-finite-math-only -fno-associative-math
      -fno-reciprocal-math -fsigned-zeros -fno-single-precision-constant)
  endif()
  file(STRINGS kernels/tiers.h line REGEX "^#define QNT_TUNING_FLAGS")
  string(REGEX MATCHALL "-[^ \"]+" tuning "${line}")
  if(MINGW)
    # gcc spills wide vectors with aligned moves, but cannot align the stack for them on Windows.
    list(APPEND tuning -Wa,-muse-unaligned-vector-move)
  endif()
  quantkern_supported(tuning ${tuning})
  quantkern_spell(required ${exact} -std=c11 -ffp-contract=off -w)
  list(APPEND library_flags ${required} ${tuning})
  if(NOT MSVC)
    # Linked with -ffast-math, a shared library would switch on flush-to-zero in the whole process.
    string(REPLACE ";" " " link_flags "${exact}")
  endif()
endif()
