verify_sources += files('arguments.c', 'compare.c', 'mnn_summary.c', 'ops.c', 'results.c')

# NAME.c defines `const op_row NAME_ops[]`.
op_sets = []
foreach name : ['affine', 'calibrate', 'range', 'layers', 'mnn']
  if fs.exists(name + '.c')
    verify_sources += files(name + '.c')
    op_sets += 'X(@0@_ops)'.format(name)
  endif
endforeach
configure_file(output: 'op_sets.h', configuration: {'OP_SETS(X)': ' '.join(op_sets)})
