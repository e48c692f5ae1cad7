unit_tests += ['range/range', 'range/requantize']

if add_languages('cpp', native: false, required: false) and meson.get_compiler('cpp').has_header(
    'gemmlowp/fixedpoint/fixedpoint.h')
  test('range/gemmlowp',
    executable('range_gemmlowp', 'gemmlowp.c', 'gemmlowp_oracle.cc', dependencies: [internals_dep, cmocka]),
    timeout: 600,
  )
endif
