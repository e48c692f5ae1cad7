unit_tests += ['core/dispatch', 'core/types']
