# These also run on bare metal.
verify_sources = files('catalog.c', 'inputs.c', 'trial.c')
foreach family : families
  if fs.exists('cases' / family + '.c')
    verify_sources += files('cases' / family + '.c')
  endif
endforeach

verify_sources += files('arena.c', 'checks.c', 'harness.c', 'mismatch.c', 'selection.c', 'tables.c')
verify_sources += files('exhaustive/domains.c', 'exhaustive/sweep.c', 'exhaustive/table.c')
foreach name : ['affine', 'arguments', 'calibrate', 'case', 'compare', 'layers', 'mnn', 'mnn_summary', 'range', 'results', 'run']
  verify_sources += files('known_answers' / name + '.c')
endforeach

# An x86 CPU may lack any tier. An Arm one has neon, and SIMDe would not emulate that there.
has_simde = cc.has_header('simde/simde-common.h', args: afresh, required: get_option('emulated'))
# The stand-ins for what SIMDe lacks would clash with the compiler's intrinsics, should CFLAGS switch those on.
emulated_args = cc.get_supported_arguments('-Wno-psabi') + (arch == 'x86' ? ['-march=x86-64', '-mno-sse3', '-mno-gfni'] : [])
# Before 0.7.4, SIMDe has only a draft of WebAssembly's instructions.
has_simde_wasm = has_simde and cc.has_header_symbol('simde/wasm/simd128.h', 'simde_wasm_v128_store32_lane', args: afresh)
emulated_objects = []
emulated_rows = []
foreach tier, flags : tier_flags
  on_arm = arch == 'arm' and tier in native_tiers
  if has_simde and tier != 'scalar' and not on_arm and (tier != 'wasm128' or has_simde_wasm)
    emulated_rows += 'X(@0@)'.format(tier)
    emulated_objects += static_library('emulated_' + tier, tier_sources[tier],
      include_directories: includes,
      c_args: ['-DQNT_TIER=' + tier, '-DQNT_EMULATED', emulated_args],
      implicit_include_directories: false,
      # SIMDe is slow to parse and to optimise, and their speed hardly matters.
      override_options: ['unity=on', 'unity_size=100', 'optimization=g', 'debug=false'],
    ).extract_all_objects(recursive: false)
  endif
endforeach
configure_file(output: 'emulated_tiers.h', configuration: {'EMULATED_TIERS(X)': ' '.join(emulated_rows)})

verify_library = static_library('verify', verify_sources, objects: emulated_objects, dependencies: models_dep)
verify_dep = declare_dependency(link_with: verify_library, dependencies: models_dep)
