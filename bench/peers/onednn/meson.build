onednn = cc.find_library('dnnl', has_headers: 'dnnl.h', header_args: afresh, required: peers_option)
openmp = dependency('openmp', required: peers_option)
if onednn.found() and openmp.found()
  peer_dependencies = [onednn, openmp]
endif
