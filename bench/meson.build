bench_option = get_option('bench').disable_auto_if(meson.is_subproject())
google_benchmark = dependency('benchmark', required: bench_option)
with_bench = google_benchmark.found() and add_languages('cpp', native: false, required: bench_option)
if not with_bench
  bench_dep = formats_dep
  subdir_done()
endif

bench_sources = files(
  'buffers.c',
  'cases/affine.c',
  'cases/calibrate.c',
  'catalog.c',
  'compare/comparison.c',
  'compare/duel.c',
  'compare/evidence.c',
  'compare/paired.c',
  'compare/stored.c',
  'job.c',
  'statistics.c',
  'timing/limit.c',
  'timing/peers.c',
  'timing/race.c',
  'timing/race_peers.c',
  'timing/race_rows.c',
  'timing/shim.cc',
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

bench_dependencies = [formats_dep, google_benchmark, dependency('dl')]
bench_dep = declare_dependency(
  link_with: static_library('bench', bench_sources, dependencies: bench_dependencies),
  dependencies: bench_dependencies,
)

subdir('peers')
