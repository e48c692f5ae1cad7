cli_sources += files('cpu.c', 'list.c')
cli_commands += ['cpu', 'list']
