format_sources = []
subdir('tensors')
subdir('calibration')
subdir('mnn')
subdir('results')

formats_dep = declare_dependency(
  link_with: static_library('formats', format_sources, dependencies: [support_dep, libzip, protobuf_c]),
  dependencies: [support_dep, libzip, protobuf_c],
)
