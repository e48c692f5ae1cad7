{"histogram_errors_f32", "645024bf76bd3d28"},
{"histogram_f32", "296d74f300b7c30b"},
{"histogram_bins_f32", "2000bf660423f6c0"},
