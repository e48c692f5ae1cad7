format_sources = []
format_headers = [] # generated ones
subdir('tensors')
subdir('calibration')
subdir('mnn')
subdir('results')

formats_dep = declare_dependency(
  link_with: static_library('formats', format_sources, dependencies: [support_dep, libzip, protobuf_c]),
  sources: format_headers,
  dependencies: [support_dep, libzip, protobuf_c],
)
