compression_proto = custom_target('compression_proto',
  input: 'compression.proto',
  output: ['compression.pb-c.c', 'compression.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)
format_sources += compression_proto
format_headers += compression_proto[1]

format_sources += files(
  'builder.c',
  'flatbuffer.c',
  'model.c',
  'params.c',
  'protobuf_json.c',
  'schema.c',
  'splice.c',
)
