library_sources += files('bitstream.c', 'decode.c', 'encode.c')
