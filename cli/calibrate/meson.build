cli_sources += files('calibrate.c', 'gather.c', 'inputs.c', 'method.c', 'summary.c')
cli_commands += 'calibrate'
