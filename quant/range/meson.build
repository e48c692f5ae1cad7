library_sources += files('arrays.c', 'constants.c', 'shrink.c', 'values.c')
