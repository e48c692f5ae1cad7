library_sources += files('probes.c', 'self_test.c')
