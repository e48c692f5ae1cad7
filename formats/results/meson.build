format_sources += files('results.c')
