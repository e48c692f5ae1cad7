unit_tests += ['files/pool', 'files/text']
