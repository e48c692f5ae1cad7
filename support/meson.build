support_sources = files('failure.c', 'globs.c', 'input.c', 'json.c', 'output.c', 'paths.c', 'pool.c', 'progress.c', 'text.c')

support_dep = declare_dependency(
  link_with: static_library('support', support_sources, dependencies: internals_dep),
  dependencies: internals_dep,
)
