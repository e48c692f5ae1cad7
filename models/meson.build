model_sources = files(
  'calibration/gather.c',
  'calibration/guard.c',
  'calibration/inputs.c',
  'calibration/job.c',
  'calibration/magnitudes.c',
  'calibration/outliers.c',
  'calibration/tabulate.c',
  'gguf/metadata.c',
  'gguf/overrides.c',
  'gguf/plan.c',
  'gguf/presets.c',
  'gguf/rows.c',
)
subdir('checkpoint')
subdir('mnn')

models_dep = declare_dependency(
  link_with: static_library('models', model_sources, dependencies: formats_dep),
  dependencies: formats_dep,
)
