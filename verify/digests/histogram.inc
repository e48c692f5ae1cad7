{"histogram_f32", "2000bf660423f6c0"},
