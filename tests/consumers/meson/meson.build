project('consumer', 'c', default_options: ['c_std=c99', 'default_library=static'])

executable('consumer', 'quantize.c', dependencies: dependency('quantkern'))
