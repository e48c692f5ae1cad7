cli_sources = files('main.c')
cli_args = []

# Each folder adds its subcommands here: 'quantize_model' for `const cli_command quantize_model_command`.
cli_commands = []

subdir('common')
subdir('inspect')
subdir('verify')
subdir('bench')
subdir('quantize')
subdir('calibrate')
subdir('quantize_model')

command_rows = []
foreach name : cli_commands
  command_rows += 'ROW(@0@_command)'.format(name)
endforeach
configure_file(output: 'command_list.h', configuration: {'CLI_COMMANDS(ROW)': ' '.join(command_rows)})
