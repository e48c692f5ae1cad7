bench_sources = files('buffers.c', 'catalog.c', 'job.c', 'values.c')

timed_families = ''
foreach family : families
  if fs.exists('cases' / family + '.c')
    bench_sources += files('cases' / family + '.c')
    timed_families += ' X(@0@)'.format(family)
  endif
endforeach
configure_file(output: 'families.h', configuration: {'BENCH_FAMILIES(X)': timed_families})

bench_dependencies = [formats_dep, dependency('dl')]
bench_dep = declare_dependency(
  link_with: static_library('bench', bench_sources, dependencies: bench_dependencies),
  dependencies: bench_dependencies,
)

subdir('peers')
