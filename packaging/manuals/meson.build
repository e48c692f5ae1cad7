# The man page, the shell completions and docs/commands.md, from what each command says of its own options.
descriptions = []
foreach name : cli_commands
  descriptions += custom_target(
    output: name + '.json',
    command: [quantkern, name.replace('_', '-'), '--help', '--json'],
    env: {'QUANTKERN_ISA': 'scalar'},
    capture: true,
  )
endforeach

python_for_manuals = find_program('python3')
foreach file, folder : {
  'quantkern.1': get_option('mandir') / 'man1',
  'quantkern': get_option('datadir') / 'bash-completion/completions',
  '_quantkern': get_option('datadir') / 'zsh/site-functions',
  'commands.md': '',
}
  custom_target('manual ' + file,
    input: descriptions,
    output: file,
    command: [python_for_manuals, '-B', files('write.py'), meson.project_version(), '@OUTPUT@', '@INPUT@'],
    depend_files: files('commands.py', 'completions.py', 'pages.py'),
    build_by_default: true,
    install: folder != '',
    install_dir: folder,
  )
endforeach
