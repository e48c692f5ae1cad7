if with_bench
  cli_sources += files('bench.c', 'input.c', 'selection.c', 'tables.c')
  cli_commands += ['bench']
endif
