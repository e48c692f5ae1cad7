# A parent whose settings would make the library slow or inexact, or stop its build, if they reached it.
cmake_minimum_required(VERSION 3.14)
project(consumer C)

set(CMAKE_C_STANDARD 99)
if(NOT MSVC)
  add_compile_options(-O3 -O0 -ffast-math -ffinite-math-only -ffp-contract=fast -Wconversion -Wpadded -Werror)
endif()

include(FetchContent)
FetchContent_Declare(quantkern GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${REVISION})
FetchContent_MakeAvailable(quantkern)

add_executable(consumer drop_in.c)
target_link_libraries(consumer PRIVATE quantkern::quantkern)
