support_sources = files(
  'cgroup.c',
  'descriptors.c',
  'failure.c',
  'globs.c',
  'input.c',
  'json.c',
  'mapping.c',
  'output.c',
  'overwrite.c',
  'paths.c',
  'pool.c',
  'progress.c',
  'staging.c',
  'text.c',
)
support_dependencies = [internals_dep, dependency('iconv')]

support_dep = declare_dependency(
  link_with: static_library('support', support_sources, dependencies: support_dependencies),
  dependencies: support_dependencies,
)
