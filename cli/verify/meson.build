cli_sources += files('exhaustive.c', 'kernels.c', 'outcome.c', 'vectors.c', 'verify.c')
cli_commands += 'verify'
