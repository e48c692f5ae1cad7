format_sources += files('names.c', 'table.c', 'tabulate.c')
