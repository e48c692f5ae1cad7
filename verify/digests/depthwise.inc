{"depthwise", "935bbeab9865f4f5"},
