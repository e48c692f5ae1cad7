xnnpack = cc.find_library('XNNPACK', has_headers: ['xnnpack.h', 'pthreadpool.h'], header_args: afresh, required: peers_option)
cpuinfo = cc.find_library('cpuinfo', has_headers: 'cpuinfo.h', header_args: afresh, required: peers_option)
if xnnpack.found() and cpuinfo.found()
  peer_dependencies = [xnnpack, cpuinfo, declare_dependency(
    compile_args: '-DXNNPACK_VERSION="@0@"'.format(package_version['libxnnpack-dev']),
  )]
endif
