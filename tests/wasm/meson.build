# The programs that scripts/wasm runs, in place of the command, which needs POSIX.
harness = files('../../support/failure.c')
foreach name : ['catalog', 'harness', 'inputs', 'mismatch', 'trial']
  harness += files('../../verify' / name + '.c')
endforeach
foreach family : families
  harness += files('../../verify/cases' / family + '.c')
endforeach

foreach name, sources : {'verify': [harness, 'arena.c'], 'bench': []}
  executable(name, name + '.c', sources,
    name_suffix: 'wasm',
    # Meson puts any library inside --start-group, which older wasm-ld refuses.
    objects: libquantkern.extract_all_objects(recursive: true),
    include_directories: includes,
    # xxhash.h is all portable C, so the host's serves.
    c_args: ['-D_GNU_SOURCE', '-D_WASI_EMULATED_SIGNAL', '-idirafter/usr/include'],
    override_options: 'optimization=1',
    build_by_default: false,
  )
endforeach
