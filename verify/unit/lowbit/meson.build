unit_tests += ['lowbit/formats']
