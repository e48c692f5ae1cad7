cli_sources += files('method.c')
