# The package is put together in this folder of the build, where tests and benchmarks import it. Only a wheel
# installs it.
is_wheel = get_option('wheel')
python_option = get_option('python').disable_auto_if(meson.is_subproject())
if not is_wheel and (python_option.disabled() or meson.is_cross_build() or host_machine.system() == 'windows')
  subdir_done()
endif

# One extension serves every Python from 3.11 on, so the headers of any of them will do. '' is Meson's own.
python_headers = ''
foreach name : is_wheel ? [''] : ['', 'python3', 'python3.13', 'python3.12', 'python3.11']
  python = import('python').find_installation(name, pure: false, required: is_wheel)
  if python.found() and python.language_version().version_compare('>=3.11')
    if fs.exists(python.get_path('include') / 'Python.h')
      python_headers = python.get_path('include')
      break
    endif
  endif
endforeach
if python_headers == ''
  needs = 'it needs the headers of Python 3.11 or later (python3-dev on Debian)'
  assert(not (is_wheel or python_option.enabled()), 'the Python package cannot be built: ' + needs)
  message('the Python package is left out: ' + needs)
  subdir_done()
endif

package_files = [
  '__init__.py',
  '_arrays.py',
  '_layers.py',
  '_native.pyi',
  '_observer.py',
  '_options.py',
  '_quantize.py',
  '_ranges.py',
  '_tiers.py',
  '_types.py',
  '_verdict.py',
  'py.typed',
]
if is_wheel
  python.install_sources(package_files, subdir: 'quantkern')
endif
package_copies = []
foreach name : package_files
  package_copies += fs.copyfile(name)
endforeach

# Not extension_module, which knows the stable ABI only from Meson 1.3 on.
python_extension = shared_module('_native',
  files(
    '../../models/calibration/guard.c',
    '../../support/cgroup.c',
    '../../support/pool.c',
    '../native/affine.c',
    '../native/call.c',
    '../native/dlpack.c',
    '../native/layers.c',
    '../native/module.c',
    '../native/observer.c',
    '../native/screen.c',
    '../native/threads.c',
  ),
  name_prefix: '',
  name_suffix: 'abi3.so',
  include_directories: includes,
  c_args: ['-DPy_LIMITED_API=0x030B0000', '-D_GNU_SOURCE', '-isystem' + python_headers],
  dependencies: [libm, dependency('threads')],
  # In the build folder it shares the library, and so the tier in use, with tools that load that by path.
  link_with: is_wheel ? libquantkern.get_static_lib() : libquantkern.get_shared_lib(),
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  gnu_symbol_visibility: 'hidden',
  install: is_wheel,
  install_dir: python.get_install_dir(subdir: 'quantkern'),
  install_tag: 'python-runtime',
)
alias_target('python-package', python_extension, package_copies)
