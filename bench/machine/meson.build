build_flags = get_option('optimization') == 'plain' ? [] : ['-O' + get_option('optimization')]
build_flags += ['-std=' + get_option('c_std'), '-ffp-contract=off', library_args, get_option('c_args')]
if get_option('b_sanitize') != 'none'
  build_flags += '-fsanitize=' + get_option('b_sanitize')
endif
if get_option('b_lto')
  build_flags += '-flto'
endif

build_facts = configuration_data()
build_facts.set_quoted('BENCH_COMPILER', cc.get_id() + ' ' + cc.version())
build_facts.set_quoted('BENCH_FLAGS', ' '.join(build_flags).replace('\\', '\\\\'))
configure_file(output: 'build.h', configuration: build_facts)

bench_sources += files('context.c', 'cores.c', 'cpu.c', 'warnings.c')
bench_sources += vcs_tag(
  input: 'commit.c.in',
  output: 'commit.c',
  command: [find_program('commit.sh')],
  fallback: 'unknown',
)
