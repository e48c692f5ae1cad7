bench_option = get_option('bench').disable_auto_if(meson.is_subproject())
google_benchmark = dependency('benchmark', version: '>=1.6.1', required: bench_option)
with_bench = google_benchmark.found() and add_languages('cpp', native: false, required: bench_option)
if not with_bench
  if bench_option.auto()
    message('bench and compare are left out: they need C++ and Google Benchmark 1.6.1 or later')
  endif
  bench_dep = models_dep
  subdir_done()
endif

bench_sources = files(
  'buffers.c',
  'cases/affine.c',
  'cases/calibrate.c',
  'cases/layer_sizes.c',
  'catalog.c',
  'compare/comparison.c',
  'compare/files.c',
  'compare/outputs.c',
  'compare/paired.c',
  'compare/paired_process.c',
  'compare/significance.c',
  'compare/stored.c',
  'input.c',
  'job.c',
  'libraries/child.c',
  'libraries/library.c',
  'libraries/own_cases.c',
  'libraries/own_job.c',
  'score/rounds.c',
  'score/rows.c',
  'score/score.c',
  'score/work.c',
  'selection.c',
  'sizes.c',
  'statistics.c',
  'timing/disturbance.c',
  'timing/gbench.cc',
  'timing/measurement.c',
  'timing/measurement_peers.c',
  'timing/measurement_rows.c',
  'timing/peers.c',
  'timing/run.c',
  'timing/schedule.c',
  'values.c',
)
subdir('machine')

timed_families = ''
foreach family : families
  if fs.exists('cases' / family + '.c')
    bench_sources += files('cases' / family + '.c')
    timed_families += ' X(@0@)'.format(family)
  endif
endforeach
configure_file(output: 'families.h', configuration: {'BENCH_FAMILIES(X)': timed_families})

bench_dependencies = [models_dep, google_benchmark, dependency('dl')]
# These loops measure the machine, so they must not slow down with a build that has lost its optimisation.
fixed_loops = static_library('fixed_loops', 'score/peak.c', 'timing/compute.c', 'timing/limit.c',
  c_args: cc.get_supported_arguments('-fno-tree-vectorize', '-fno-tree-slp-vectorize'),
  dependencies: internals_dep,
  override_options: ['optimization=3'],
)
bench_dep = declare_dependency(
  link_with: static_library('bench', bench_sources, link_whole: fixed_loops, dependencies: bench_dependencies),
  dependencies: bench_dependencies,
)

subdir('peers')
