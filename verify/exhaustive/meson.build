verify_sources += files('domains.c', 'sweep.c', 'table.c')
