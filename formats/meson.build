format_sources = files('calibration/names.c', 'calibration/table.c', 'imatrix.c', 'results/card.c',
  'results/fields.c', 'results/history.c', 'results/results.c')
format_headers = [] # generated ones
subdir('tensors')
subdir('mnn')

formats_dep = declare_dependency(
  link_with: static_library('formats', format_sources, dependencies: [support_dep, libzip, protobuf_c]),
  sources: format_headers,
  dependencies: [support_dep, libzip, protobuf_c],
)
