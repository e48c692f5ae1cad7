{"gemm", "6891919e23a03233"},
{"conv", "7e4627ff0917dd9e"},
{"gemm_epilogue", "a7e7b2bcad119ea8"},
