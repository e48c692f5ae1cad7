library_sources += files('check.c', 'create.c', 'pack.c', 'run.c', 'scaling.c', 'source.c')
