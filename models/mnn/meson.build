model_sources += files(
  'fences.c',
  'from_params.c',
  'from_ranges.c',
  'hazards.c',
  'job.c',
  'operators.c',
  'plan.c',
  'sharing.c',
  'shrink.c',
  'weights.c',
  'write.c',
)
