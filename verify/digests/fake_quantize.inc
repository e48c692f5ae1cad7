{"fake_quantize_f32", "c95d207af48df80c"},
{"fake_quantize_columns_f32", "d59618eb280d666b"},
