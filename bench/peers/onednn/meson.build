if not meson.is_cross_build() and fs.exists(peer_folder / 'onednn/include/dnnl.h')
  peer_runtime = peer_folder / 'onednn/lib'
  onednn = declare_dependency(
    compile_args: '-isystem' + peer_folder / 'onednn/include',
    link_args: ['-L' + peer_runtime, '-Wl,-rpath,' + peer_runtime, '-ldnnl'],
  )
else
  onednn = cc.find_library('dnnl', has_headers: 'dnnl.h', header_args: afresh, required: peers_option)
endif
openmp = dependency('openmp', required: peers_option)
if onednn.found() and openmp.found()
  peer_dependencies = [onednn, openmp]
endif
