cmocka = dependency('cmocka', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if not cmocka.found()
  subdir_done()
endif

unit_tests = [
  'affine/arguments', 'affine/field_cases', 'affine/general_form',
  'calibrate/properties', 'calibrate/refusals', 'calibrate/selection',
  'core/dispatch', 'core/types',
  'files/cgroup', 'files/outputs', 'files/pool', 'files/progress', 'files/text',
  'harness/first_call', 'harness/sweeps', 'harness/wrong_kernels', 'harness/x86_tiers',
  'layers/gemm', 'layers/layer', 'layers/linear',
  'lowbit/formats', 'lowbit/ggml',
  'mnn/idst',
  'range/range', 'range/requantize',
]
if with_bench
  unit_tests += ['bench/cases', 'bench/cores', 'bench/disturbance', 'bench/score', 'bench/significance']
endif

unit_dependencies = [verify_dep, bench_dep, cmocka]
unit_main = static_library('unit_main', 'main.c', dependencies: unit_dependencies)
foreach name : unit_tests
  test(name,
    executable(name.underscorify(), name + '.c', link_with: unit_main, dependencies: unit_dependencies),
    workdir: meson.project_source_root(),
    timeout: 300,
  )
endforeach

if add_languages('cpp', native: false, required: false) and meson.get_compiler('cpp').has_header(
    'gemmlowp/fixedpoint/fixedpoint.h', args: afresh)
  test('range/gemmlowp',
    executable('range_gemmlowp', 'range/gemmlowp.c', 'range/gemmlowp_oracle.cc', link_with: unit_main, dependencies: unit_dependencies),
    timeout: 600,
  )
endif
