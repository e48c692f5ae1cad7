cli_sources += files('kernels.c', 'outcome.c', 'vectors.c', 'verify.c')
cli_commands += 'verify'
