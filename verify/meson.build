# These also run on bare metal.
trial_sources = files('catalog.c', 'inputs.c', 'trial.c')
foreach family : families
  if fs.exists('cases' / family + '.c')
    trial_sources += files('cases' / family + '.c')
  endif
endforeach

verify_sources = trial_sources + files('arena.c', 'harness.c', 'mismatch.c', 'tables.c')
subdir('exhaustive')
subdir('ops')

# An x86 CPU may lack any tier. An Arm one has neon, and SIMDe would not emulate that there.
has_simde = cc.has_header('simde/simde-common.h', required: get_option('emulated'))
emulated_objects = []
emulated_rows = []
foreach tier, flags : tier_flags
  on_arm = host_machine.cpu_family() == 'aarch64' and tier in native_tiers
  if has_simde and tier != 'scalar' and not on_arm
    emulated_rows += 'X(@0@)'.format(tier)
    emulated_objects += static_library('emulated_' + tier, tier_sources[tier],
      include_directories: includes,
      c_args: ['-DQNT_TIER=' + tier, '-DQNT_EMULATED', cc.get_supported_arguments('-Wno-psabi')],
      implicit_include_directories: false,
      # SIMDe is slow to parse and to optimise, and their speed hardly matters.
      override_options: ['unity=on', 'unity_size=100', 'optimization=g', 'debug=false'],
    ).extract_all_objects(recursive: false)
  endif
endforeach
configure_file(output: 'emulated_tiers.h', configuration: {'EMULATED_TIERS(X)': ' '.join(emulated_rows)})

verify_library = static_library('verify', verify_sources, objects: emulated_objects, dependencies: formats_dep)
verify_dep = declare_dependency(link_with: verify_library, dependencies: formats_dep)
subdir('guest')
