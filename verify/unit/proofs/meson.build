unit_tests += ['proofs/first_call', 'proofs/sweeps', 'proofs/wrong_kernels', 'proofs/x86_tiers']
