{"sum_errors_f32", "7682e766961f08d2"},
{"summarize_columns", "0a31c959634c0b2d"},
{"summarize_f32", "5eeea700be10a0a6"},
{"summarize_f64", "856d7d2d3b05ff4b"},
