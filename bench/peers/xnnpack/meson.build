xnnpack = cc.find_library('XNNPACK', has_headers: ['xnnpack.h', 'pthreadpool.h'], required: peers_option)
cpuinfo = cc.find_library('cpuinfo', has_headers: 'cpuinfo.h', required: peers_option)
if xnnpack.found() and cpuinfo.found()
  # XNNPACK does not know its own version, but its package does.
  dpkg_query = find_program('dpkg-query', required: false)
  xnnpack_version = ''
  if dpkg_query.found()
    xnnpack_version = run_command(dpkg_query, '-W', '-f=${Version}', 'libxnnpack-dev', check: false).stdout()
  endif
  peer_dependencies = [xnnpack, cpuinfo, declare_dependency(
    compile_args: '-DXNNPACK_VERSION="@0@"'.format(xnnpack_version == '' ? 'unknown' : xnnpack_version),
  )]
endif
