# The library, for add_subdirectory and FetchContent: link quantkern::quantkern. The command and the tests
# need Meson.
cmake_minimum_required(VERSION 3.14...3.25)

file(STRINGS include/quantkern/base.h version REGEX "^#define QNT_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(quantkern VERSION ${version} LANGUAGES C)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(QUANTKERN_SHARED "Build a shared library" ${BUILD_SHARED_LIBS})
option(QUANTKERN_INSTALL "Install the library, its headers and its package" ${is_top_level})
set(QUANTKERN_TIERS "" CACHE STRING "Only these tiers, such as avx2,neon. Empty for all")
set(QUANTKERN_C_FLAGS "" CACHE STRING "Flags that come after the library's own, such as -O1")

include(packaging/flags.cmake)
include(packaging/tiers.cmake)

function(quantkern_configure target)
  target_include_directories(${target} BEFORE PRIVATE . include)
  # As one string, CMake does not drop the flags that the parent has too, which would change their order.
  string(REPLACE ";" " " flags "${library_flags};${ARGN};${QUANTKERN_C_FLAGS}")
  target_compile_options(${target} PRIVATE "SHELL:${flags}")
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden MSVC_RUNTIME_CHECKS "" UNITY_BUILD OFF)
  if(NOT arch STREQUAL "wasm")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS dispatch/*.c quant/*.c)
list(FILTER sources EXCLUDE REGEX "/dispatch/table\\.c$")
foreach(tier IN LISTS built_tiers)
  add_library(quantkern_${tier} OBJECT ${sources_of_${tier}})
  quantkern_configure(quantkern_${tier} -DQNT_TIER=${tier} ${flags_of_${tier}})
  list(APPEND sources $<TARGET_OBJECTS:quantkern_${tier}>)
endforeach()

if(QUANTKERN_SHARED)
  add_library(quantkern SHARED ${sources})
  set_target_properties(quantkern PROPERTIES
    DEFINE_SYMBOL QNT_BUILDING_DLL VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  target_link_options(quantkern PRIVATE "SHELL:${link_flags}")
else()
  add_library(quantkern STATIC ${sources})
endif()
add_library(quantkern::quantkern ALIAS quantkern)
quantkern_configure(quantkern -DQNT_BUILT_TIERS=${built_tier_bits}U)
target_include_directories(quantkern SYSTEM INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
if(UNIX)
  target_link_libraries(quantkern PRIVATE m)
endif()

if(QUANTKERN_INSTALL)
  include(CMakePackageConfigHelpers)
  include(GNUInstallDirs)
  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/quantkern)
  write_basic_package_version_file(quantkernConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(TARGETS quantkern EXPORT quantkernConfig INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY include/ TYPE INCLUDE)
  install(EXPORT quantkernConfig NAMESPACE quantkern:: DESTINATION ${package})
  install(FILES ${PROJECT_BINARY_DIR}/quantkernConfigVersion.cmake DESTINATION ${package})
endif()
