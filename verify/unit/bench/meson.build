if with_bench
  unit_tests += ['bench/cases', 'bench/evidence']
endif
