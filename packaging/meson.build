install_headers('../include/quantkern.h')
install_subdir('../include/quantkern', install_dir: get_option('includedir'))

import('pkgconfig').generate(libquantkern,
  description: 'Quantization kernels that give the same bits on every CPU',
)

# The CMake package offers a shared library.
if is_wasm
  subdir_done()
endif

# The CMake package finds the prefix from its own place, so an installed tree can be moved.
cmake_folder = get_option('libdir') / 'cmake' / 'quantkern'
up_to_prefix = []
foreach part : cmake_folder.split('/')
  up_to_prefix += '..'
endforeach
cmake_values = {
  'VERSION': meson.project_version(),
  'PREFIX': fs.is_absolute(cmake_folder) ? get_option('prefix') : '/'.join(up_to_prefix),
  'BINDIR': get_option('bindir'),
  'LIBDIR': get_option('libdir'),
  'INCLUDEDIR': get_option('includedir'),
  'SHARED': fs.name(libquantkern.get_shared_lib().full_path()),
  'STATIC': fs.name(libquantkern.get_static_lib().full_path()),
  'POINTER_SIZE': cc.sizeof('void *'),
}
foreach name : ['quantkernConfig.cmake', 'quantkernConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values, install_dir: cmake_folder)
endforeach
