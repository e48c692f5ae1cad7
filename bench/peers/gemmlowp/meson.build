if add_languages('cpp', native: false, required: peers_option) and meson.get_compiler('cpp').has_header(
    'gemmlowp/public/gemmlowp.h', required: peers_option)
  # gemmlowp does not know its own version, but its package does.
  dpkg_query = find_program('dpkg-query', required: false)
  gemmlowp_version = ''
  if dpkg_query.found()
    gemmlowp_version = run_command(dpkg_query, '-W', '-f=${Version}', 'libgemmlowp-dev', check: false).stdout()
  endif
  peer_dependencies = [dependency('threads'), declare_dependency(compile_args: [
    '-DGEMMLOWP_VERSION="@0@"'.format(gemmlowp_version == '' ? 'unknown' : gemmlowp_version),
    '-DNDEBUG',
    host_machine.cpu_family() == 'x86_64' ? ['-mavx2', '-Wno-ignored-attributes'] : ['-DGEMMLOWP_ALLOW_SLOW_SCALAR_FALLBACK'],
  ])]
endif
