cmocka = dependency('cmocka', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if not cmocka.found()
  subdir_done()
endif

# Each folder adds the stems of its test programs, as 'folder/stem'.
unit_tests = []
subdir('core')
subdir('affine')
subdir('files')
subdir('bench')
subdir('calibrate')
subdir('range')
subdir('layers')
subdir('mnn')
subdir('lowbit')
subdir('proofs')

foreach name : unit_tests
  test(name,
    executable(name.underscorify(), name + '.c', dependencies: [verify_dep, bench_dep, cmocka]),
    workdir: meson.project_source_root(),
    timeout: 300,
  )
endforeach
