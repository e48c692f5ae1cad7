library_sources = files('parallel.c', 'status.c', 'tensor.c')

subdir('affine')
subdir('calibrate')
subdir('idst')
subdir('layers')
subdir('range')
subdir('requantize')
subdir('self_test')
