format_sources += files(
  'element.c',
  'load.c',
  'npy.c',
  'npz.c',
  'reader.c',
  'safetensors.c',
  'shape.c',
  'writer.c',
)
