executorch = '1.6.0'
if not meson.is_cross_build() and fs.is_dir(peer_folder / 'xnnpack' / 'executorch-@0@.dist-info'.format(executorch))
  wheel = peer_folder / 'xnnpack/executorch/lib'
  # The library of its thread pool holds cpuinfo.
  peer_dependencies = [dependency('dl'), declare_dependency(
    compile_args: [
      '-DXNNPACK_FROM_WHEEL',
      '-DXNNPACK_LIBRARY="@0@"'.format(wheel / 'libexecutorch_backend_xnnpack.so'),
      '-DXNNPACK_VERSION="of ExecuTorch @0@"'.format(executorch),
    ],
    link_args: ['-L' + wheel, '-Wl,-rpath,' + wheel, '-lexecutorch_threadpool'],
  )]
  subdir_done()
endif

xnnpack = cc.find_library('XNNPACK', has_headers: ['xnnpack.h', 'pthreadpool.h'], header_args: afresh, required: peers_option)
cpuinfo = cc.find_library('cpuinfo', has_headers: 'cpuinfo.h', header_args: afresh, required: peers_option)
if xnnpack.found() and cpuinfo.found()
  peer_dependencies = [dependency('dl'), cpuinfo, declare_dependency(compile_args: [
    '-DXNNPACK_LIBRARY="libXNNPACK.so"',
    '-DXNNPACK_VERSION="@0@"'.format(package_version['libxnnpack-dev']),
  ])]
endif
