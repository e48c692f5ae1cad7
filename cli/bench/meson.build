if with_bench
  cli_sources += files('bench.c', 'compare.c', 'input.c', 'selection.c', 'tables.c', 'verdicts.c')
  cli_commands += ['bench', 'compare']
endif
