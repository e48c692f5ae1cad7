{"gemm", "6891919e23a03233"},
{"conv", "926120109ee6efef"},
{"gemm_epilogue", "a7e7b2bcad119ea8"},
