library_sources += files(
  'codecs.c',
  'convert.c',
  'dynamic.c',
  'encoding.c',
  'grouping.c',
  'params.c',
  'pass.c',
  'quantize.c',
  'ranges.c',
  'self_scaled.c',
  'short_forms.c',
)
