if add_languages('cpp', native: false, required: peers_option) and meson.get_compiler('cpp').has_header(
    'gemmlowp/public/gemmlowp.h', args: afresh, required: peers_option)
  peer_dependencies = [dependency('threads'), declare_dependency(compile_args: [
    '-DGEMMLOWP_VERSION="@0@"'.format(package_version['libgemmlowp-dev']),
    '-DNDEBUG',
    host_machine.cpu_family() == 'x86_64' ? ['-mavx2', '-Wno-ignored-attributes'] : ['-DGEMMLOWP_ALLOW_SLOW_SCALAR_FALLBACK'],
  ])]
endif
