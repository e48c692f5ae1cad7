peers_option = get_option('peers')
if peers_option.disabled()
  subdir_done()
endif

# A library's meson.build sets peer_dependencies if it finds the library. Each <family>.c or <family>.cc in
# its folder then becomes a module, together with the folder's start file.
foreach library : ['xnnpack', 'onednn', 'gemmlowp']
  peer_dependencies = []
  if fs.exists(library / 'meson.build')
    subdir(library)
  endif
  if peer_dependencies.length() == 0
    continue
  endif
  start = library / (fs.exists(library / 'start.c') ? 'start.c' : 'start.cc')
  foreach family : families
    foreach source : [library / family + '.c', library / family + '.cc']
      if fs.exists(source)
        shared_module(library + '-' + family, source, start,
          name_prefix: '',
          include_directories: includes,
          dependencies: [peer_dependencies, libm],
          gnu_symbol_visibility: 'hidden',
        )
      endif
    endforeach
  endforeach
endforeach
