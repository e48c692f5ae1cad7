unit_tests += ['mnn/idst']
