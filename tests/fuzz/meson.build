# Each .c file here is a libFuzzer target, fuzz_<name>, with its seeds in seeds/<name>/. scripts/fuzz runs them.
if not get_option('fuzz')
  subdir_done()
endif

assert(cc.get_id() == 'clang', '-Dfuzz=true needs clang')
assert(' '.join(get_option('c_args')).contains('fuzzer-no-link'),
  '-Dfuzz=true needs -Dc_args=-fsanitize=fuzzer-no-link, or the fuzzer sees no coverage')

here = meson.current_source_dir()
foreach source : run_command('find', here, '-maxdepth', '1', '-name', '*.c', check: true).stdout().split('\n')
  if source != ''
    executable('fuzz_' + fs.stem(source), source, dependencies: [verify_dep, bench_dep], link_args: '-fsanitize=fuzzer')
  endif
endforeach
