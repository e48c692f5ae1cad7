cli_sources = files(
  'main.c',
  'common/command.c', 'common/help.c', 'common/near_miss.c', 'common/options.c', 'common/table.c', 'common/values.c',
  'inspect/cpu.c', 'inspect/list.c',
  'verify/exhaustive.c', 'verify/kernels.c', 'verify/outcome.c', 'verify/vectors.c', 'verify/verify.c',
  'quantize/dequantize.c', 'quantize/parsers.c', 'quantize/quantize.c',
  'quantize/report.c', 'quantize/report_json.c', 'quantize/tally.c',
  'calibrate/calibrate.c', 'calibrate/method.c', 'calibrate/summary.c',
  'quantize_model/quantize_model.c', 'quantize_model/report.c', 'quantize_model/tensor_list.c',
)

# In the order of --help: 'quantize_model' for `const cli_command quantize_model_command`.
cli_commands = ['cpu', 'list', 'verify']
if with_bench
  cli_sources += files('bench/bench.c', 'bench/compare.c', 'bench/tables.c', 'bench/verdicts.c')
  cli_sources += files('bench/junit.c', 'bench/own_speeds.c', 'bench/verdict_cells.c')
  cli_sources += files('bench/card.c', 'bench/score.c')
  cli_commands += ['score', 'bench', 'compare']
endif
cli_commands += ['quantize', 'dequantize', 'calibrate', 'quantize_model']

command_rows = []
foreach name : cli_commands
  command_rows += 'ROW(@0@_command)'.format(name)
endforeach
configure_file(output: 'command_list.h', configuration: {'CLI_COMMANDS(ROW)': ' '.join(command_rows)})
