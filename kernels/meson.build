# A family is a folder with scalar.c, simd.c (compiled for each vector tier) and any <tier>.c.
families = [
  'convert',
  'minmax',
  'params',
  'quantize',
  'dequantize',
  'fake_quantize',
  'summary',
  'histogram',
  'select',
  'range',
  'requantize',
  'gemm',
  'depthwise',
  'bitstream',
  'pack',
  'minifloat',
  'blocks',
]

avx2_flags = ['-mavx2', '-mfma', '-mf16c']
avx512_flags = avx2_flags + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl']
tier_flags = {
  # The baseline that the other tiers are measured against, so the compiler must not vectorise it.
  'scalar': cc.get_supported_arguments('-fno-tree-vectorize', '-fno-tree-slp-vectorize'),
  'sse4': ['-msse4.1'],
  'avx2': avx2_flags,
  'avx512': avx512_flags,
  'avx512vnni': avx512_flags + ['-mavx512vnni'],
  'neon': [],
  'neondot': ['-march=armv8.2-a+dotprod'],
}
dot_tiers = ['avx512vnni', 'neondot']
native_tiers = ['scalar'] + {
  'x86_64': ['sse4', 'avx2', 'avx512', 'avx512vnni'],
  'aarch64': ['neon', 'neondot'],
}.get(host_machine.cpu_family(), [])

tier_sources = {}
foreach tier, flags : tier_flags
  sources = files('../dispatch/table.c')
  stems = tier == 'scalar' or tier in dot_tiers ? [tier] : ['simd', tier]
  foreach family : families
    foreach stem : stems
      if fs.exists(family / stem + '.c')
        sources += files(family / stem + '.c')
      endif
    endforeach
  endforeach
  tier_sources += {tier: sources}
endforeach

# Kernels import only memcpy and memset, so that they also run on bare metal.
library_args = cc.get_supported_arguments('-fno-stack-protector') + ['-U_FORTIFY_SOURCE']
# Otherwise where a loop falls in a cache line, and so its speed, depends on the link order.
library_args += cc.get_supported_arguments('-falign-functions=64', '-falign-loops=32')

# Without this gcc leaves register copies in pipelined loops, up to a fifth of their instructions.
if cc.get_id() == 'gcc'
  library_args += '-frename-registers'
endif

# gcc spills wide vectors with aligned moves, but cannot align the stack for them on Windows.
if host_machine.system() == 'windows'
  library_args += cc.get_supported_arguments('-Wa,-muse-unaligned-vector-move')
endif

# Without much optimisation, most of the time goes on parsing the intrinsics' header for each file.
kernel_options = library_options
if get_option('optimization') in ['0', '1'] and not meson.is_subproject()
  kernel_options += ['unity=on', 'unity_size=100']
endif

kernel_objects = []
foreach tier : native_tiers
  kernel_objects += static_library('kernels_' + tier, tier_sources[tier],
    include_directories: includes,
    c_args: ['-DQNT_TIER=' + tier, tier_flags[tier], library_args],
    gnu_symbol_visibility: 'hidden',
    implicit_include_directories: false,
    override_options: kernel_options,
    pic: true,
  ).extract_all_objects(recursive: false)
endforeach
