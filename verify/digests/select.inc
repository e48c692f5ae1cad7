{"select_bounds_f32", "fc0b77c58585905b"},
{"select_filter_f32", "2a027339fec8b02f"},
