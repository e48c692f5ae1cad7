# A family is a folder with scalar.c, simd.c (compiled for each vocabulary) and any <tier>.c.
families = []
foreach line : fs.read('../dispatch/kernel_list.h').split('\n')
  if line.startswith('    QNT_')
    families += line.split('_KERNELS')[0].substring(8).to_lower()
  endif
endforeach

arch = {'x86_64': 'x86', 'aarch64': 'arm'}.get(host_machine.cpu_family(), 'any')
if is_wasm and cc.get_define('__wasm_simd128__') != ''
  arch = 'wasm'
endif
native_tiers = []
tier_flags = {}
tier_sources = {}
foreach line : fs.read('tiers.h').split('\n')
  if line.startswith('#define QNT_TUNING_FLAGS')
    tuning_flags = line.split('"')[1].split()
  elif line.startswith('#define QNT_ROW_')
    cells = line.substring(16).replace(',', ' ').split()
    tier = cells[0]
    parent = cells[1]
    tier_flags += {tier: (parent == 'scalar' ? [] : tier_flags[parent]) + line.split('"')[1].split()}
    if cells[2] in ['any', arch]
      native_tiers += tier
    endif
    sources = files('../dispatch/table.c')
    foreach family : families
      foreach stem : tier == cells[3] and tier != 'scalar' ? ['simd', tier] : [tier]
        if fs.exists(family / stem + '.c')
          sources += files(family / stem + '.c')
        endif
      endforeach
    endforeach
    tier_sources += {tier: sources}
  endif
endforeach
tier_flags += {'scalar': cc.get_supported_arguments(tier_flags['scalar'])}

# Kernels import only memcpy and memset, so that they also run on bare metal.
library_args = cc.get_supported_arguments('-fno-stack-protector', tuning_flags) + ['-U_FORTIFY_SOURCE']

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
    pic: not is_wasm,
  ).extract_all_objects(recursive: false)
endforeach
