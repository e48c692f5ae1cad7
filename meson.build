project('quantkern', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'buildtype=release', 'warning_level=2'],
)

fs = import('fs')
cc = meson.get_compiler('c')

add_project_arguments('-ffp-contract=off',
  cc.get_supported_arguments('-Wshadow', '-Wvla', '-Wstrict-prototypes', '-Wundef'),
  language: 'c')

public_includes = include_directories('include')
includes = [public_includes, include_directories('.')]
libm = cc.find_library('m', required: false)
is_wasm = host_machine.cpu_family() == 'wasm32'

# A parent project's language standard and debug build would otherwise apply to the library too.
library_options = meson.is_subproject() ? ['c_std=c11', 'optimization=3'] : []

subdir('kernels')
subdir('quant')
library_sources += files('dispatch/cpu.c', 'dispatch/dispatch.c', 'dispatch/platform.c', 'dispatch/tiers.c')

# WASI has no shared libraries.
libquantkern = build_target('quantkern', library_sources,
  target_type: is_wasm ? 'static_library' : 'both_libraries',
  objects: kernel_objects,
  include_directories: includes,
  dependencies: libm,
  c_args: [library_args, '-DQNT_BUILDING_DLL'],
  override_options: library_options,
  # Two releases loaded side by side must not call into each other.
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  gnu_symbol_visibility: 'hidden',
  kwargs: is_wasm ? {'pic': false} : {'version': meson.project_version()},
  install: true,
)
static_libquantkern = is_wasm ? libquantkern : libquantkern.get_static_lib()
quantkern_dep = declare_dependency(
  link_with: get_option('default_library') == 'static' ? static_libquantkern : libquantkern,
  include_directories: public_includes,
)
meson.override_dependency('quantkern', quantkern_dep)
subdir('packaging')
subdir('python/quantkern')

# Everything below is the suite around the library. A project that embeds the library gets none of it.
if is_wasm
  subdir('tests/wasm')
  subdir_done()
endif
cli_option = get_option('cli').disable_auto_if(meson.is_subproject())
jansson = dependency('jansson', required: cli_option)
xxhash = dependency('libxxhash', required: cli_option)
libzip = dependency('libzip', required: cli_option)
protobuf_c = dependency('libprotobuf-c', required: cli_option)
if not (jansson.found() and xxhash.found() and libzip.found() and protobuf_c.found())
  subdir_done()
endif

# protoc-c is the older name for protoc with the plugin, and all that some systems have.
protoc_plugin = find_program('protoc-gen-c', required: false)
protoc = find_program(protoc_plugin.found() ? ['protoc', 'protoc-c'] : ['protoc-c'], required: cli_option)
if not protoc.found()
  message('the command is left out: it needs protoc with protoc-gen-c, or protoc-c')
  subdir_done()
endif

# Meson remembers a compiler check for good, even once its package is installed or upgraded. An argument that
# changes makes each reconfiguration look again.
afresh = '-DCHECKED_AT=' + run_command('date', '+%s', check: true).stdout().strip()

internals_dep = declare_dependency(
  link_with: static_libquantkern,
  include_directories: includes,
  compile_args: '-D_GNU_SOURCE',
  dependencies: [libm, jansson, xxhash, dependency('threads')],
)

# A folder whose C++ library the command must load in place of the system's, if a peer needs that.
peer_runtime = ''

subdir('support')
subdir('formats')
subdir('models')
subdir('verify')
subdir('bench')
subdir('cli')

quantkern = executable('quantkern', cli_sources,
  dependencies: [verify_dep, bench_dep],
  build_rpath: peer_runtime,
  install: true,
)

if meson.can_run_host_binaries()
  subdir('packaging/manuals')
endif

subdir('tests/guest')
subdir('tests/unit')
subdir('tests/fuzz')
