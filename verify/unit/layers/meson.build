unit_tests += ['layers/gemm', 'layers/layer']
