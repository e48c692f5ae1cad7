# A disk image for scripts/bochs. It links the very objects that the library and the command are made of.
objcopy = find_program('objcopy', required: false)
if host_machine.cpu_family() != 'x86_64' or host_machine.system() != 'linux' or not objcopy.found()
  subdir_done()
endif

guest_code = static_library('guest', 'boot.S', 'machine.c', 'main.c', 'platform.c',
  include_directories: includes,
  c_args: [library_args, '-fcf-protection=none'],
  pic: false,
  build_by_default: false,
)
guest = custom_target(
  input: ['guest.ld', guest_code, verify_library, libquantkern.get_static_lib()],
  output: 'guest.elf',
  command: [cc.cmd_array(), '-nostdlib', '-static', '-Wl,--build-id=none',
    cc.get_supported_link_arguments('-Wl,--no-warn-rwx-segments'), '-o', '@OUTPUT@', '-T', '@INPUT0@',
    '-Wl,--whole-archive', '@INPUT1@', '-Wl,--no-whole-archive', '@INPUT2@', '@INPUT3@'],
)
custom_target(input: guest, output: 'guest.img', command: [objcopy, '-O', 'binary', '@INPUT@', '@OUTPUT@'])
