format_sources += files('history.c', 'results.c')
