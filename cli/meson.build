cli_sources = files('main.c')
cli_args = []

subdir('common')
subdir('inspect')
subdir('verify')
subdir('bench')
subdir('quantize')
subdir('calibrate')
subdir('quantize_model')
