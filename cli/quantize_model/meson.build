cli_sources += files('quantize_model.c', 'report.c', 'tensor_list.c')
cli_commands += 'quantize_model'
