format_sources += files(
  'checkpoint.c',
  'destination.c',
  'element.c',
  'load.c',
  'npy.c',
  'npz.c',
  'quantized.c',
  'reader.c',
  'safetensors.c',
  'shape.c',
  'writer.c',
)
