library_sources += files('job.c', 'params.c', 'requantize.c')
