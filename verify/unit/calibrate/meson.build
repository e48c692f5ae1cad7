unit_tests += ['calibrate/properties', 'calibrate/refusals', 'calibrate/selection']
