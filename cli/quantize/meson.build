cli_sources += files(
  'accuracy.c',
  'clipping.c',
  'conversion.c',
  'crew.c',
  'decode.c',
  'dequantize.c',
  'encode.c',
  'given.c',
  'pieces.c',
  'plan.c',
  'quantize.c',
  'report.c',
  'settings.c',
  'walk.c',
)
cli_commands += ['quantize', 'dequantize']
