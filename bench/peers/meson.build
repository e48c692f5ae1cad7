peers_option = get_option('peers')
if peers_option.disabled()
  subdir_done()
endif

mismatches_are_errors = ['-Werror=implicit-function-declaration', '-Werror=incompatible-pointer-types', '-Werror=int-conversion']

# The scripts install recent releases here, and those come before the system's. They run on this machine only.
peer_folder = meson.project_source_root() / get_option('peer_folder')

# For the libraries that do not know their own version, though their packages do.
dpkg_query = find_program('dpkg-query', required: false)
package_version = {}
foreach package : ['libxnnpack-dev', 'libgemmlowp-dev']
  found = dpkg_query.found() ? run_command(dpkg_query, '-W', '-f=${Version}', package, check: false).stdout() : ''
  package_version += {package: found == '' ? 'unknown' : found}
endforeach

# A library's meson.build sets peer_dependencies if it finds the library. Each <family>.c or <family>.cc in
# its folder then becomes a module, together with the folder's start file.
foreach library : ['xnnpack', 'onednn', 'gemmlowp']
  peer_dependencies = []
  subdir(library)
  if peer_dependencies.length() == 0
    message('the peer @0@ is left out: it is not installed'.format(library))
    continue
  endif

  start = library / (fs.exists(library / 'start.c') ? 'start.c' : 'start.cc')
  modules = {}
  foreach family : families
    foreach source : [library / family + '.c', library / family + '.cc']
      if fs.exists(source)
        modules += {library + '-' + family: source}
      endif
    endforeach
  endforeach

  # These libraries change their APIs between releases, so each module is tried as a program first.
  fits = true
  foreach name, source : modules
    in_c = source.endswith('.c')
    fits = fits and meson.get_compiler(in_c ? 'c' : 'cpp').links(
      '#include "bench/peers/@0@"\n#include "bench/peers/@1@"\nint main(void) { return 0; }'.format(start, source),
      name: name,
      args: [afresh, in_c ? mismatches_are_errors : []],
      include_directories: includes,
      dependencies: [peer_dependencies, libm],
    )
  endforeach
  if not fits
    assert(not peers_option.enabled(), 'the peer @0@ does not build against the installed version'.format(library))
    message('the peer @0@ is left out: the installed version has another API'.format(library))
    continue
  endif

  foreach name, source : modules
    shared_module(name, source, start,
      name_prefix: '',
      include_directories: includes,
      dependencies: [peer_dependencies, libm],
      gnu_symbol_visibility: 'hidden',
    )
  endforeach
endforeach
