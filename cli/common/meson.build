cli_sources += files('command.c', 'options.c', 'table.c', 'values.c')
