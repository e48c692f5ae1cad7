unit_tests += ['affine/arguments', 'affine/field_cases', 'affine/general_form']
