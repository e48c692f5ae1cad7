unit_tests += ['proofs/x86_tiers']
