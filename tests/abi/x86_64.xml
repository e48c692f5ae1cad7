<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libquantkern.so.0'>
  <elf-function-symbols>
    <elf-symbol name='qnt_bitstream_pack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_bitstream_unpack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_calibrate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_choose_params' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_convert' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_count_nonfinite' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_dequantize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_dequantize_i8_f32' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_dequantize_u8_f32' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_element_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_fake_quantize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_gemm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_gemm_i8_i32' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_gemm_u8_i32' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_group_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_idst_decode' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_idst_encode' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_idst_measure' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_idst_shape' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_isa' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_layer_convolve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_layer_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_layer_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_layer_multiply' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_layer_output_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_layer_saturated_biases' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_layer_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_layer_weight_scales' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_linear_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_linear_f32' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_linear_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_linear_pack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_linear_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_linear_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_linear_workspace_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_measure_error_f32' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_minmax' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_minmax_f32' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observe_part' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_calibration' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_channels' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_choose_params' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_merge' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_params' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_ranges' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_reset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_calibration' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_entry' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_find' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_merge' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_reset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_set_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_observer_statistics' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_params_from_range' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_percentile_range' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_q31_from_real' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_quantize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_quantize_bias' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_quantize_dynamic' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_quantize_f32_i8' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_quantize_f32_u8' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_quantize_weighted' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_range_dequantize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_range_dequantize_value' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_range_of_product' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_range_quantize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_range_quantize_unclamped' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_range_quantize_value' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_range_requantize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_range_requantize_value' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_range_shrink' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_range_step' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_requantize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_requantize_i32_i8' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_requantize_i32_u8' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_requantize_multiplier' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_self_test' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_set_isa' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_status_string' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_storage_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_supported_isa' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_type_describe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_type_from_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_weights_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_weights_pack' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_weights_pack_i8' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='qnt_weights_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='../quant/status.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <function-decl name='qnt_version' mangled-name='qnt_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_version'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='qnt_status_string' mangled-name='qnt_status_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_status_string'>
      <parameter type-id='07a35358' name='status'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../dispatch/dispatch.c' language='LANG_C11'>
    <function-decl name='qnt_set_isa' mangled-name='qnt_set_isa' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_set_isa'>
      <parameter type-id='80f4b756' name='tier'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_isa' mangled-name='qnt_isa' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_isa'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='qnt_supported_isa' mangled-name='qnt_supported_isa' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_supported_isa'>
      <parameter type-id='b59d7dce' name='index'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/affine/convert.c' language='LANG_C11'>
    <function-decl name='qnt_convert' mangled-name='qnt_convert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_convert'>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='6f5e2686' name='type'/>
      <parameter type-id='eaa32e2f' name='y'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_count_nonfinite' mangled-name='qnt_count_nonfinite' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_count_nonfinite'>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='78c01427' name='nonfinite'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/affine/dynamic.c' language='LANG_C11'>
    <enum-decl name='qnt_granularity' id='f02874b2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_PER_TENSOR' value='0'/>
      <enumerator name='QNT_PER_AXIS' value='1'/>
      <enumerator name='QNT_PER_BLOCK' value='2'/>
      <enumerator name='QNT_PER_ROW' value='3'/>
    </enum-decl>
    <enum-decl name='qnt_scheme' id='ccb8f0d1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_ASYMMETRIC' value='0'/>
      <enumerator name='QNT_SYMMETRIC' value='1'/>
    </enum-decl>
    <enum-decl name='qnt_ties' id='1bf22b0d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_TIES_EVEN' value='0'/>
      <enumerator name='QNT_TIES_AWAY' value='1'/>
    </enum-decl>
    <class-decl name='qnt_encoding' size-in-bits='576' is-struct='yes' visibility='default' id='33ff2772'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='scheme' type-id='62ad87bd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='granularity' type-id='0c4ca026' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='axis' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='block' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='qmin' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='qmax' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='ties' type-id='b9823d41' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='reciprocal' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='296'>
        <var-decl name='keep_range' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='qnt_encoding' type-id='33ff2772' id='599c74c7'/>
    <typedef-decl name='qnt_granularity' type-id='f02874b2' id='0c4ca026'/>
    <typedef-decl name='qnt_scheme' type-id='ccb8f0d1' id='62ad87bd'/>
    <typedef-decl name='qnt_ties' type-id='1bf22b0d' id='b9823d41'/>
    <qualified-type-def type-id='599c74c7' const='yes' id='1b16d477'/>
    <pointer-type-def type-id='1b16d477' size-in-bits='64' id='01f04e67'/>
    <function-decl name='qnt_quantize_dynamic' mangled-name='qnt_quantize_dynamic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_quantize_dynamic'>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='361f7a7d' name='scales'/>
      <parameter type-id='4aafb922' name='zero_points'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='eaa32e2f' name='codes'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/affine/encoding.c' language='LANG_C11'>
    <function-decl name='qnt_group_count' mangled-name='qnt_group_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_group_count'>
      <parameter type-id='b4273aef' name='tensor'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='78c01427' name='count'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/affine/params.c' language='LANG_C11'>
    <function-decl name='qnt_params_from_range' mangled-name='qnt_params_from_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_params_from_range'>
      <parameter type-id='a6c45d85' name='min'/>
      <parameter type-id='a6c45d85' name='max'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='361f7a7d' name='scale'/>
      <parameter type-id='4aafb922' name='zero_point'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_choose_params' mangled-name='qnt_choose_params' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_choose_params'>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='361f7a7d' name='scales'/>
      <parameter type-id='4aafb922' name='zero_points'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/affine/quantize.c' language='LANG_C11'>
    <function-decl name='qnt_quantize' mangled-name='qnt_quantize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_quantize'>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='bc47ccdc' name='scales'/>
      <parameter type-id='1f526493' name='zero_points'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='eaa32e2f' name='codes'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_dequantize' mangled-name='qnt_dequantize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_dequantize'>
      <parameter type-id='b4273aef' name='codes'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='bc47ccdc' name='scales'/>
      <parameter type-id='1f526493' name='zero_points'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='6f5e2686' name='type'/>
      <parameter type-id='eaa32e2f' name='x'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_fake_quantize' mangled-name='qnt_fake_quantize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_fake_quantize'>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='bc47ccdc' name='scales'/>
      <parameter type-id='1f526493' name='zero_points'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='eaa32e2f' name='y'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/affine/ranges.c' language='LANG_C11'>
    <function-decl name='qnt_minmax' mangled-name='qnt_minmax' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_minmax'>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='361f7a7d' name='mins'/>
      <parameter type-id='361f7a7d' name='maxs'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/affine/self_scaled.c' language='LANG_C11'>
    <function-decl name='qnt_quantize_weighted' mangled-name='qnt_quantize_weighted' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_quantize_weighted'>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='bc47ccdc' name='importance'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='eaa32e2f' name='codes'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/affine/short_forms.c' language='LANG_C11'>
    <class-decl name='qnt_round_trip_error' size-in-bits='512' is-struct='yes' visibility='default' id='9d9571ec'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='signal' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='noise' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='largest' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='non_finite' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='qnt_round_trip_error' type-id='9d9571ec' id='05303d5d'/>
    <pointer-type-def type-id='05303d5d' size-in-bits='64' id='17da54aa'/>
    <function-decl name='qnt_quantize_f32_i8' mangled-name='qnt_quantize_f32_i8' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_quantize_f32_i8'>
      <parameter type-id='bc47ccdc' name='x'/>
      <parameter type-id='256d5229' name='q'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='a6c45d85' name='scale'/>
      <parameter type-id='3ff5601b' name='zero_point'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_quantize_f32_u8' mangled-name='qnt_quantize_f32_u8' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_quantize_f32_u8'>
      <parameter type-id='bc47ccdc' name='x'/>
      <parameter type-id='ae3e8ca6' name='q'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='a6c45d85' name='scale'/>
      <parameter type-id='3ff5601b' name='zero_point'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_dequantize_i8_f32' mangled-name='qnt_dequantize_i8_f32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_dequantize_i8_f32'>
      <parameter type-id='a06445da' name='q'/>
      <parameter type-id='361f7a7d' name='x'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='a6c45d85' name='scale'/>
      <parameter type-id='3ff5601b' name='zero_point'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_dequantize_u8_f32' mangled-name='qnt_dequantize_u8_f32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_dequantize_u8_f32'>
      <parameter type-id='9f7200cf' name='q'/>
      <parameter type-id='361f7a7d' name='x'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='a6c45d85' name='scale'/>
      <parameter type-id='3ff5601b' name='zero_point'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_minmax_f32' mangled-name='qnt_minmax_f32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_minmax_f32'>
      <parameter type-id='bc47ccdc' name='x'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='361f7a7d' name='min'/>
      <parameter type-id='361f7a7d' name='max'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_measure_error_f32' mangled-name='qnt_measure_error_f32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_measure_error_f32'>
      <parameter type-id='eaa32e2f' name='x'/>
      <parameter type-id='eaa32e2f' name='restored'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='17da54aa' name='error'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/calibrate/load.c' language='LANG_C11'>
    <typedef-decl name='qnt_observer' type-id='7f63c865' id='4c467b78'/>
    <typedef-decl name='qnt_observer_set' type-id='cf6e0db6' id='c4db0423'/>
    <pointer-type-def type-id='4c467b78' size-in-bits='64' id='259f5085'/>
    <pointer-type-def type-id='259f5085' size-in-bits='64' id='e8cc037d'/>
    <pointer-type-def type-id='c4db0423' size-in-bits='64' id='461ae46c'/>
    <pointer-type-def type-id='461ae46c' size-in-bits='64' id='a2555a32'/>
    <class-decl name='qnt_observer_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='cf6e0db6'/>
    <function-decl name='qnt_observer_load' mangled-name='qnt_observer_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_load'>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='b59d7dce' name='size'/>
      <parameter type-id='e8cc037d' name='observer'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_set_load' mangled-name='qnt_observer_set_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_load'>
      <parameter type-id='eaa32e2f' name='data'/>
      <parameter type-id='b59d7dce' name='size'/>
      <parameter type-id='a2555a32' name='set'/>
      <return type-id='07a35358'/>
    </function-decl>
    <class-decl name='qnt_observer' is-struct='yes' visibility='default' is-declaration-only='yes' id='7f63c865'/>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/calibrate/observer.c' language='LANG_C11'>
    <enum-decl name='qnt_method' id='66f2b72f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_METHOD_MINMAX' value='0'/>
      <enumerator name='QNT_METHOD_MOVING_AVERAGE' value='1'/>
      <enumerator name='QNT_METHOD_PERCENTILE' value='2'/>
      <enumerator name='QNT_METHOD_ENTROPY' value='3'/>
      <enumerator name='QNT_METHOD_MSE' value='4'/>
    </enum-decl>
    <enum-decl name='qnt_percentile_rule' id='24ee2b04'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_RULE_HISTOGRAM' value='0'/>
      <enumerator name='QNT_RULE_NEAREST' value='1'/>
      <enumerator name='QNT_RULE_OUTWARD' value='2'/>
    </enum-decl>
    <class-decl name='qnt_calibration' size-in-bits='576' is-struct='yes' visibility='default' id='7d19c8f5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='method' type-id='2f8018fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='rule' type-id='34be7c70' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='percentile' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='alpha' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bins' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='axis' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='per_channel' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='count_clipped' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__uint32_t' type-id='f0981eeb' id='62f1140c'/>
    <typedef-decl name='qnt_calibration' type-id='7d19c8f5' id='9576a07a'/>
    <typedef-decl name='qnt_method' type-id='66f2b72f' id='2f8018fb'/>
    <typedef-decl name='qnt_percentile_rule' type-id='24ee2b04' id='34be7c70'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <qualified-type-def type-id='9576a07a' const='yes' id='c8590fca'/>
    <pointer-type-def type-id='c8590fca' size-in-bits='64' id='4433fda0'/>
    <qualified-type-def type-id='4c467b78' const='yes' id='d6be2068'/>
    <pointer-type-def type-id='d6be2068' size-in-bits='64' id='4f4cc7e6'/>
    <function-decl name='qnt_observer_create' mangled-name='qnt_observer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_create'>
      <parameter type-id='4433fda0' name='calibration'/>
      <parameter type-id='e8cc037d' name='observer'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_reset' mangled-name='qnt_observer_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_reset'>
      <parameter type-id='259f5085' name='observer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='qnt_observer_free' mangled-name='qnt_observer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_free'>
      <parameter type-id='259f5085' name='observer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='qnt_observer_channels' mangled-name='qnt_observer_channels' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_channels'>
      <parameter type-id='4f4cc7e6' name='observer'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='qnt_observer_calibration' mangled-name='qnt_observer_calibration' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_calibration'>
      <parameter type-id='4f4cc7e6' name='observer'/>
      <return type-id='4433fda0'/>
    </function-decl>
    <function-decl name='qnt_observe_part' mangled-name='qnt_observe_part' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observe_part'>
      <parameter type-id='259f5085' name='observer'/>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='b59d7dce' name='first'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observe' mangled-name='qnt_observe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observe'>
      <parameter type-id='259f5085' name='observer'/>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_merge' mangled-name='qnt_observer_merge' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_merge'>
      <parameter type-id='259f5085' name='into'/>
      <parameter type-id='4f4cc7e6' name='from'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/calibrate/one_shot.c' language='LANG_C11'>
    <function-decl name='qnt_calibrate' mangled-name='qnt_calibrate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_calibrate'>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='4433fda0' name='calibration'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='361f7a7d' name='mins'/>
      <parameter type-id='361f7a7d' name='maxs'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_percentile_range' mangled-name='qnt_percentile_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_percentile_range'>
      <parameter type-id='b4273aef' name='x'/>
      <parameter type-id='a0eb0f08' name='lower'/>
      <parameter type-id='a0eb0f08' name='upper'/>
      <parameter type-id='361f7a7d' name='min'/>
      <parameter type-id='361f7a7d' name='max'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/calibrate/query.c' language='LANG_C11'>
    <class-decl name='qnt_code_width' size-in-bits='256' is-struct='yes' visibility='default' id='4f41e9b1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bits' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='scheme' type-id='62ad87bd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='ties' type-id='b9823d41' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='keep_range' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reserved' type-id='c1c22e6c' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='qnt_statistics' size-in-bits='832' is-struct='yes' visibility='default' id='5f097e18'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='min' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='max' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='lowest' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='highest' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='mean' type-id='a0eb0f08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='batches' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='finite' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='non_finite' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='clipped' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='qnt_code_width' type-id='4f41e9b1' id='35cf90c8'/>
    <typedef-decl name='qnt_statistics' type-id='5f097e18' id='37a14dc1'/>
    <qualified-type-def type-id='35cf90c8' const='yes' id='1c0ed358'/>
    <pointer-type-def type-id='1c0ed358' size-in-bits='64' id='9d56dc76'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='37a14dc1' size-in-bits='64' id='d6e82f0e'/>
    <function-decl name='qnt_observer_statistics' mangled-name='qnt_observer_statistics' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_statistics'>
      <parameter type-id='4f4cc7e6' name='observer'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='d6e82f0e' name='statistics'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_ranges' mangled-name='qnt_observer_ranges' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_ranges'>
      <parameter type-id='4f4cc7e6' name='observer'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='361f7a7d' name='mins'/>
      <parameter type-id='361f7a7d' name='maxs'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_choose_params' mangled-name='qnt_observer_choose_params' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_choose_params'>
      <parameter type-id='4f4cc7e6' name='observer'/>
      <parameter type-id='01f04e67' name='encoding'/>
      <parameter type-id='361f7a7d' name='scales'/>
      <parameter type-id='4aafb922' name='zero_points'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_params' mangled-name='qnt_observer_params' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_params'>
      <parameter type-id='4f4cc7e6' name='observer'/>
      <parameter type-id='b59d7dce' name='channel'/>
      <parameter type-id='9d56dc76' name='width'/>
      <parameter type-id='7408d286' name='scale'/>
      <parameter type-id='4aafb922' name='zero_point'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/calibrate/save.c' language='LANG_C11'>
    <qualified-type-def type-id='c4db0423' const='yes' id='77fa60f3'/>
    <pointer-type-def type-id='77fa60f3' size-in-bits='64' id='b826759b'/>
    <class-decl name='qnt_observer_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='cf6e0db7'/>
    <function-decl name='qnt_observer_save' mangled-name='qnt_observer_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_save'>
      <parameter type-id='4f4cc7e6' name='observer'/>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='b59d7dce' name='capacity'/>
      <parameter type-id='78c01427' name='size'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_set_save' mangled-name='qnt_observer_set_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_save'>
      <parameter type-id='b826759b' name='set'/>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='b59d7dce' name='capacity'/>
      <parameter type-id='78c01427' name='size'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/calibrate/set.c' language='LANG_C11'>
    <pointer-type-def type-id='80f4b756' size-in-bits='64' id='7d3cd834'/>
    <pointer-type-def type-id='4f4cc7e6' size-in-bits='64' id='a1de8624'/>
    <function-decl name='qnt_observer_set_create' mangled-name='qnt_observer_set_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_create'>
      <parameter type-id='4433fda0' name='calibration'/>
      <parameter type-id='a2555a32' name='set'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_set_free' mangled-name='qnt_observer_set_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_free'>
      <parameter type-id='461ae46c' name='set'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='qnt_observer_set_reset' mangled-name='qnt_observer_set_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_reset'>
      <parameter type-id='461ae46c' name='set'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='qnt_observer_set_get' mangled-name='qnt_observer_set_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_get'>
      <parameter type-id='461ae46c' name='set'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='e8cc037d' name='observer'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_set_find' mangled-name='qnt_observer_set_find' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_find'>
      <parameter type-id='b826759b' name='set'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a1de8624' name='observer'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_set_size' mangled-name='qnt_observer_set_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_size'>
      <parameter type-id='b826759b' name='set'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='qnt_observer_set_entry' mangled-name='qnt_observer_set_entry' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_entry'>
      <parameter type-id='b826759b' name='set'/>
      <parameter type-id='b59d7dce' name='index'/>
      <parameter type-id='7d3cd834' name='name'/>
      <parameter type-id='a1de8624' name='observer'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_observer_set_calibration' mangled-name='qnt_observer_set_calibration' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_calibration'>
      <parameter type-id='b826759b' name='set'/>
      <return type-id='4433fda0'/>
    </function-decl>
    <function-decl name='qnt_observer_set_merge' mangled-name='qnt_observer_set_merge' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_observer_set_merge'>
      <parameter type-id='461ae46c' name='into'/>
      <parameter type-id='b826759b' name='from'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/idst/bitstream.c' language='LANG_C11'>
    <enum-decl name='qnt_status' id='8d7f897c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_OK' value='0'/>
      <enumerator name='QNT_ERROR_NULL' value='1'/>
      <enumerator name='QNT_ERROR_TYPE' value='2'/>
      <enumerator name='QNT_ERROR_SHAPE' value='3'/>
      <enumerator name='QNT_ERROR_AXIS' value='4'/>
      <enumerator name='QNT_ERROR_BLOCK' value='5'/>
      <enumerator name='QNT_ERROR_COUNT' value='6'/>
      <enumerator name='QNT_ERROR_SCALE' value='7'/>
      <enumerator name='QNT_ERROR_ZERO_POINT' value='8'/>
      <enumerator name='QNT_ERROR_LIMITS' value='9'/>
      <enumerator name='QNT_ERROR_RANGE' value='10'/>
      <enumerator name='QNT_ERROR_OPTION' value='11'/>
      <enumerator name='QNT_ERROR_CODE' value='12'/>
      <enumerator name='QNT_ERROR_TOO_LARGE' value='13'/>
      <enumerator name='QNT_ERROR_DEPTH' value='14'/>
      <enumerator name='QNT_ERROR_BUFFER' value='15'/>
      <enumerator name='QNT_ERROR_EMPTY' value='16'/>
      <enumerator name='QNT_ERROR_FORMAT' value='17'/>
      <enumerator name='QNT_ERROR_VERSION' value='18'/>
      <enumerator name='QNT_ERROR_MEMORY' value='19'/>
      <enumerator name='QNT_ERROR_NOT_FOUND' value='20'/>
      <enumerator name='QNT_ERROR_MISMATCH' value='21'/>
      <enumerator name='QNT_ERROR_ORDER_DEPENDENT' value='22'/>
      <enumerator name='QNT_ERROR_ISA_UNKNOWN' value='23'/>
      <enumerator name='QNT_ERROR_ISA_UNSUPPORTED' value='24'/>
      <enumerator name='QNT_ERROR_FLOAT_MODE' value='25'/>
      <enumerator name='QNT_ERROR_SELF_TEST' value='26'/>
      <enumerator name='QNT_ERROR_NOT_FINITE' value='27'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='qnt_status' type-id='8d7f897c' id='07a35358'/>
    <typedef-decl name='size_t' type-id='f0981eec' id='b59d7dce'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <qualified-type-def type-id='b96825af' const='yes' id='2b61797f'/>
    <pointer-type-def type-id='2b61797f' size-in-bits='64' id='9f7200cf'/>
    <pointer-type-def type-id='b96825af' size-in-bits='64' id='ae3e8ca6'/>
    <function-decl name='qnt_bitstream_pack' mangled-name='qnt_bitstream_pack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_bitstream_pack'>
      <parameter type-id='9f7200cf' name='fields'/>
      <parameter type-id='ae3e8ca6' name='stream'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='3ff5601b' name='bits'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_bitstream_unpack' mangled-name='qnt_bitstream_unpack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_bitstream_unpack'>
      <parameter type-id='9f7200cf' name='stream'/>
      <parameter type-id='ae3e8ca6' name='fields'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='3ff5601b' name='bits'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/idst/decode.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <enum-decl name='qnt_idst_form' id='ae869a7f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_IDST_DENSE' value='1'/>
      <enumerator name='QNT_IDST_SPARSE' value='2'/>
      <enumerator name='QNT_IDST_AUTO' value='0'/>
    </enum-decl>
    <type-decl name='signed char' size-in-bits='8' id='28577a57'/>
    <class-decl name='qnt_idst_layout' size-in-bits='256' is-struct='yes' visibility='default' id='8e03579c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='form' type-id='f7a568db' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='shape_int32' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='reserved' type-id='c1c22e6c' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int8_t' type-id='28577a57' id='2171a512'/>
    <typedef-decl name='__uint64_t' type-id='f0981eec' id='8910171f'/>
    <typedef-decl name='int8_t' type-id='2171a512' id='ee31ee44'/>
    <typedef-decl name='qnt_idst_form' type-id='ae869a7f' id='f7a568db'/>
    <typedef-decl name='qnt_idst_layout' type-id='8e03579c' id='3c83e24b'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='128' id='c1c22e6c'>
      <subrange length='2' type-id='f0981eec' id='52efc4ef'/>
    </array-type-def>
    <qualified-type-def type-id='3c83e24b' const='yes' id='5e1be81b'/>
    <pointer-type-def type-id='5e1be81b' size-in-bits='64' id='56ee8523'/>
    <pointer-type-def type-id='ee31ee44' size-in-bits='64' id='256d5229'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='qnt_idst_shape' mangled-name='qnt_idst_shape' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_idst_shape'>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='56ee8523' name='layout'/>
      <parameter type-id='78c01427' name='rank'/>
      <parameter type-id='78c01427' name='dims'/>
      <parameter type-id='78c01427' name='n'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_idst_decode' mangled-name='qnt_idst_decode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_idst_decode'>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='56ee8523' name='layout'/>
      <parameter type-id='256d5229' name='q'/>
      <parameter type-id='b59d7dce' name='n'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/idst/encode.c' language='LANG_C11'>
    <class-decl name='qnt_idst_options' size-in-bits='192' is-struct='yes' visibility='default' id='ba39e28c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='bits' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='form' type-id='f7a568db' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='reserved' type-id='c1c22e6c' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='qnt_idst_options' type-id='ba39e28c' id='9b0a7829'/>
    <qualified-type-def type-id='ee31ee44' const='yes' id='721c32d4'/>
    <pointer-type-def type-id='721c32d4' size-in-bits='64' id='a06445da'/>
    <qualified-type-def type-id='9b0a7829' const='yes' id='af023659'/>
    <pointer-type-def type-id='af023659' size-in-bits='64' id='f37bb709'/>
    <pointer-type-def type-id='3c83e24b' size-in-bits='64' id='e28897da'/>
    <function-decl name='qnt_idst_measure' mangled-name='qnt_idst_measure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_idst_measure'>
      <parameter type-id='a06445da' name='q'/>
      <parameter type-id='b59d7dce' name='rows'/>
      <parameter type-id='b59d7dce' name='cols'/>
      <parameter type-id='f37bb709' name='options'/>
      <parameter type-id='e28897da' name='layout'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_idst_encode' mangled-name='qnt_idst_encode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_idst_encode'>
      <parameter type-id='a06445da' name='q'/>
      <parameter type-id='b59d7dce' name='rows'/>
      <parameter type-id='b59d7dce' name='cols'/>
      <parameter type-id='f37bb709' name='options'/>
      <parameter type-id='eaa32e2f' name='buffer'/>
      <parameter type-id='b59d7dce' name='capacity'/>
      <parameter type-id='e28897da' name='layout'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/layers/create.c' language='LANG_C11'>
    <enum-decl name='qnt_activation' id='2f4fffc2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_ACTIVATION_NONE' value='0'/>
      <enumerator name='QNT_ACTIVATION_RELU' value='1'/>
      <enumerator name='QNT_ACTIVATION_RELU6' value='2'/>
    </enum-decl>
    <enum-decl name='qnt_layer_mode' id='d66b5413'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_LAYER_FLOAT' value='0'/>
      <enumerator name='QNT_LAYER_GEMMLOWP' value='1'/>
      <enumerator name='QNT_LAYER_FLOAT_BIAS' value='2'/>
    </enum-decl>
    <enum-decl name='qnt_type' id='4c94fbe2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_INT8' value='0'/>
      <enumerator name='QNT_UINT8' value='1'/>
      <enumerator name='QNT_INT16' value='2'/>
      <enumerator name='QNT_UINT16' value='3'/>
      <enumerator name='QNT_INT32' value='4'/>
      <enumerator name='QNT_INT4' value='5'/>
      <enumerator name='QNT_UINT4' value='6'/>
      <enumerator name='QNT_INT2' value='7'/>
      <enumerator name='QNT_UINT2' value='8'/>
      <enumerator name='QNT_FLOAT32' value='9'/>
      <enumerator name='QNT_FLOAT16' value='10'/>
      <enumerator name='QNT_BFLOAT16' value='11'/>
      <enumerator name='QNT_FLOAT64' value='12'/>
      <enumerator name='QNT_FLOAT8_E4M3FN' value='13'/>
      <enumerator name='QNT_FLOAT8_E5M2' value='14'/>
      <enumerator name='QNT_FLOAT4_E2M1FN' value='15'/>
      <enumerator name='QNT_MXFP8' value='16'/>
      <enumerator name='QNT_MXFP4' value='17'/>
      <enumerator name='QNT_Q8_0' value='18'/>
      <enumerator name='QNT_Q4_0' value='19'/>
      <enumerator name='QNT_Q4_1' value='20'/>
      <enumerator name='QNT_Q5_0' value='21'/>
      <enumerator name='QNT_Q5_1' value='22'/>
      <enumerator name='QNT_Q2_K' value='23'/>
      <enumerator name='QNT_Q3_K' value='24'/>
      <enumerator name='QNT_Q4_K' value='25'/>
      <enumerator name='QNT_Q5_K' value='26'/>
      <enumerator name='QNT_Q6_K' value='27'/>
      <enumerator name='QNT_IQ4_NL' value='28'/>
      <enumerator name='QNT_IQ4_XS' value='29'/>
    </enum-decl>
    <enum-decl name='qnt_weight_order' id='010779b1'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_OIHW' value='0'/>
      <enumerator name='QNT_OHWI' value='1'/>
      <enumerator name='QNT_HWIO' value='2'/>
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='128' id='355ea90d'>
      <subrange length='2' type-id='f0981eec' id='52efc4ef'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='256' id='314f9837'>
      <subrange length='4' type-id='f0981eec' id='16fe7105'/>
    </array-type-def>
    <class-decl name='qnt_layer_spec' size-in-bits='2240' is-struct='yes' visibility='default' id='6ac2300a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='input_channels' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='output_channels' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='groups' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='kernel' type-id='355ea90d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='strides' type-id='355ea90d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='dilations' type-id='355ea90d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='pads' type-id='314f9837' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='input_type' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='864'>
        <var-decl name='input_scale' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='input_zero_point' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='weights' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='weight_type' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1056'>
        <var-decl name='weight_order' type-id='239c3bb5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='weight_scales' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='weight_scale_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='weight_zero_points' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='weight_zero_point_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='bias' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='bias_codes' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='output_type' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1504'>
        <var-decl name='activation' type-id='f30dac2e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='output_scale' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1568'>
        <var-decl name='output_zero_point' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='qmin' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1632'>
        <var-decl name='qmax' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='mode' type-id='2b076aaf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1696'>
        <var-decl name='compact' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='qnt_weights_spec' size-in-bits='768' is-struct='yes' visibility='default' id='8c9b65e2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='n' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='k' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='transposed' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='stride' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='zero_points' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='zero_point_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='qnt_activation' type-id='2f4fffc2' id='f30dac2e'/>
    <typedef-decl name='qnt_layer' type-id='f61b476c' id='c313d91b'/>
    <typedef-decl name='qnt_layer_mode' type-id='d66b5413' id='2b076aaf'/>
    <typedef-decl name='qnt_layer_spec' type-id='6ac2300a' id='69c6f85f'/>
    <typedef-decl name='qnt_type' type-id='4c94fbe2' id='6f5e2686'/>
    <typedef-decl name='qnt_weight_order' type-id='010779b1' id='239c3bb5'/>
    <typedef-decl name='qnt_weights' type-id='44d86a44' id='5a111977'/>
    <typedef-decl name='qnt_weights_spec' type-id='8c9b65e2' id='141981d3'/>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='256' id='85c64d26'>
      <subrange length='4' type-id='f0981eec' id='16fe7105'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='9c313c2d' size-in-bits='512' id='c5d13f42'>
      <subrange length='8' type-id='f0981eec' id='56e0c0b1'/>
    </array-type-def>
    <qualified-type-def type-id='a6c45d85' const='yes' id='73f3791e'/>
    <pointer-type-def type-id='73f3791e' size-in-bits='64' id='bc47ccdc'/>
    <qualified-type-def type-id='3ff5601b' const='yes' id='922df12b'/>
    <pointer-type-def type-id='922df12b' size-in-bits='64' id='1f526493'/>
    <qualified-type-def type-id='c313d91b' const='yes' id='df39c72b'/>
    <pointer-type-def type-id='df39c72b' size-in-bits='64' id='68f44693'/>
    <qualified-type-def type-id='69c6f85f' const='yes' id='32073f2f'/>
    <pointer-type-def type-id='32073f2f' size-in-bits='64' id='c66834df'/>
    <qualified-type-def type-id='141981d3' const='yes' id='f4b69cc3'/>
    <pointer-type-def type-id='f4b69cc3' size-in-bits='64' id='247902cb'/>
    <pointer-type-def type-id='c313d91b' size-in-bits='64' id='ccd6687a'/>
    <pointer-type-def type-id='ccd6687a' size-in-bits='64' id='c58635f0'/>
    <pointer-type-def type-id='5a111977' size-in-bits='64' id='9714ce72'/>
    <pointer-type-def type-id='9714ce72' size-in-bits='64' id='2dc0d488'/>
    <function-decl name='qnt_layer_size' mangled-name='qnt_layer_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_layer_size'>
      <parameter type-id='c66834df' name='spec'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_layer_create' mangled-name='qnt_layer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_layer_create'>
      <parameter type-id='c66834df' name='spec'/>
      <parameter type-id='eaa32e2f' name='memory'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='c58635f0' name='layer'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_layer_free' mangled-name='qnt_layer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_layer_free'>
      <parameter type-id='ccd6687a' name='layer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='qnt_layer_weight_scales' mangled-name='qnt_layer_weight_scales' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_layer_weight_scales'>
      <parameter type-id='68f44693' name='layer'/>
      <return type-id='bc47ccdc'/>
    </function-decl>
    <function-decl name='qnt_layer_saturated_biases' mangled-name='qnt_layer_saturated_biases' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_layer_saturated_biases'>
      <parameter type-id='68f44693' name='layer'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='qnt_weights_size' mangled-name='qnt_weights_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_weights_size'>
      <parameter type-id='247902cb' name='spec'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_weights_pack' mangled-name='qnt_weights_pack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_weights_pack'>
      <parameter type-id='247902cb' name='spec'/>
      <parameter type-id='eaa32e2f' name='memory'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='2dc0d488' name='packed'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_weights_pack_i8' mangled-name='qnt_weights_pack_i8' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_weights_pack_i8'>
      <parameter type-id='a06445da' name='w'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='b59d7dce' name='k'/>
      <parameter type-id='2dc0d488' name='packed'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_weights_free' mangled-name='qnt_weights_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_weights_free'>
      <parameter type-id='9714ce72' name='packed'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <class-decl name='qnt_layer' is-struct='yes' visibility='default' is-declaration-only='yes' id='f61b476c'/>
    <class-decl name='qnt_weights' is-struct='yes' visibility='default' is-declaration-only='yes' id='44d86a44'/>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/layers/run.c' language='LANG_C11'>
    <class-decl name='qnt_threads' size-in-bits='192' is-struct='yes' visibility='default' id='8473b448'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='parallel_for' type-id='be09ffdd' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='workers' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='qnt_task' type-id='7c5064e4' id='3a8379cb'/>
    <typedef-decl name='qnt_threads' type-id='8473b448' id='94165413'/>
    <qualified-type-def type-id='94165413' const='yes' id='bee44683'/>
    <pointer-type-def type-id='bee44683' size-in-bits='64' id='2a5b3c0b'/>
    <qualified-type-def type-id='5a111977' const='yes' id='8cf190a7'/>
    <pointer-type-def type-id='8cf190a7' size-in-bits='64' id='6d468df7'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='3a8379cb' size-in-bits='64' id='2e21f180'/>
    <pointer-type-def type-id='08191b79' size-in-bits='64' id='be09ffdd'/>
    <function-decl name='qnt_gemm' mangled-name='qnt_gemm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_gemm'>
      <parameter type-id='eaa32e2f' name='a'/>
      <parameter type-id='6f5e2686' name='a_type'/>
      <parameter type-id='b59d7dce' name='m'/>
      <parameter type-id='b59d7dce' name='a_stride'/>
      <parameter type-id='3ff5601b' name='a_zero_point'/>
      <parameter type-id='6d468df7' name='w'/>
      <parameter type-id='4aafb922' name='c'/>
      <parameter type-id='b59d7dce' name='c_stride'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_gemm_u8_i32' mangled-name='qnt_gemm_u8_i32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_gemm_u8_i32'>
      <parameter type-id='9f7200cf' name='a'/>
      <parameter type-id='b59d7dce' name='m'/>
      <parameter type-id='3ff5601b' name='a_zero_point'/>
      <parameter type-id='6d468df7' name='w'/>
      <parameter type-id='4aafb922' name='c'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_gemm_i8_i32' mangled-name='qnt_gemm_i8_i32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_gemm_i8_i32'>
      <parameter type-id='a06445da' name='a'/>
      <parameter type-id='b59d7dce' name='m'/>
      <parameter type-id='3ff5601b' name='a_zero_point'/>
      <parameter type-id='6d468df7' name='w'/>
      <parameter type-id='4aafb922' name='c'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_layer_multiply' mangled-name='qnt_layer_multiply' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_layer_multiply'>
      <parameter type-id='68f44693' name='layer'/>
      <parameter type-id='eaa32e2f' name='x'/>
      <parameter type-id='b59d7dce' name='m'/>
      <parameter type-id='b59d7dce' name='x_stride'/>
      <parameter type-id='eaa32e2f' name='y'/>
      <parameter type-id='b59d7dce' name='y_stride'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_layer_output_size' mangled-name='qnt_layer_output_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_layer_output_size'>
      <parameter type-id='68f44693' name='layer'/>
      <parameter type-id='b59d7dce' name='height'/>
      <parameter type-id='b59d7dce' name='width'/>
      <parameter type-id='78c01427' name='output_height'/>
      <parameter type-id='78c01427' name='output_width'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_layer_convolve' mangled-name='qnt_layer_convolve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_layer_convolve'>
      <parameter type-id='68f44693' name='layer'/>
      <parameter type-id='eaa32e2f' name='x'/>
      <parameter type-id='b59d7dce' name='batch'/>
      <parameter type-id='b59d7dce' name='height'/>
      <parameter type-id='b59d7dce' name='width'/>
      <parameter type-id='eaa32e2f' name='y'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-type size-in-bits='64' id='08191b79'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='2e21f180'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7c5064e4'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/linear/create.c' language='LANG_C11'>
    <class-decl name='qnt_linear' size-in-bits='896' is-struct='yes' visibility='default' id='1f04cc5e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='matrix' type-id='cc562dc9' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='plan' type-id='b44cc483' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='n' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='k' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='allocated' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='qnt_linear_spec' size-in-bits='1088' is-struct='yes' visibility='default' id='12925104'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='n' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='k' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='weights' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='weight_type' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='quantize_to' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='group' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='scales' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='zero_points' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='scale_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='bias' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='reserved' type-id='c5d13f42' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='qnt_linear' type-id='1f04cc5e' id='6b6b3acf'/>
    <typedef-decl name='qnt_linear_matrix' type-id='28c627d6' id='cc562dc9'/>
    <typedef-decl name='qnt_linear_plan' type-id='7855566c' id='b44cc483'/>
    <typedef-decl name='qnt_linear_spec' type-id='12925104' id='a38c518b'/>
    <qualified-type-def type-id='a38c518b' const='yes' id='ccb75b9b'/>
    <pointer-type-def type-id='ccb75b9b' size-in-bits='64' id='f5a557a3'/>
    <pointer-type-def type-id='6b6b3acf' size-in-bits='64' id='f448d524'/>
    <pointer-type-def type-id='f448d524' size-in-bits='64' id='9ca7650a'/>
    <class-decl name='qnt_linear_matrix' is-struct='yes' visibility='default' is-declaration-only='yes' id='28c627d6'/>
    <class-decl name='qnt_linear_plan' is-struct='yes' visibility='default' is-declaration-only='yes' id='7855566c'/>
    <function-decl name='qnt_linear_size' mangled-name='qnt_linear_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_linear_size'>
      <parameter type-id='f5a557a3' name='spec'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_linear_create' mangled-name='qnt_linear_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_linear_create'>
      <parameter type-id='f5a557a3' name='spec'/>
      <parameter type-id='eaa32e2f' name='memory'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <parameter type-id='9ca7650a' name='linear'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_linear_pack' mangled-name='qnt_linear_pack' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_linear_pack'>
      <parameter type-id='eaa32e2f' name='w'/>
      <parameter type-id='6f5e2686' name='type'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='b59d7dce' name='k'/>
      <parameter type-id='9ca7650a' name='linear'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_linear_free' mangled-name='qnt_linear_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_linear_free'>
      <parameter type-id='f448d524' name='linear'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/linear/run.c' language='LANG_C11'>
    <qualified-type-def type-id='6b6b3acf' const='yes' id='c5f554df'/>
    <pointer-type-def type-id='c5f554df' size-in-bits='64' id='9634bdaf'/>
    <pointer-type-def type-id='a6c45d85' size-in-bits='64' id='361f7a7d'/>
    <function-decl name='qnt_linear_workspace_size' mangled-name='qnt_linear_workspace_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_linear_workspace_size'>
      <parameter type-id='9634bdaf' name='linear'/>
      <parameter type-id='b59d7dce' name='m'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_linear_run' mangled-name='qnt_linear_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_linear_run'>
      <parameter type-id='9634bdaf' name='linear'/>
      <parameter type-id='eaa32e2f' name='x'/>
      <parameter type-id='6f5e2686' name='x_type'/>
      <parameter type-id='b59d7dce' name='m'/>
      <parameter type-id='b59d7dce' name='x_stride'/>
      <parameter type-id='eaa32e2f' name='y'/>
      <parameter type-id='6f5e2686' name='y_type'/>
      <parameter type-id='b59d7dce' name='y_stride'/>
      <parameter type-id='eaa32e2f' name='workspace'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_linear_f32' mangled-name='qnt_linear_f32' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_linear_f32'>
      <parameter type-id='9634bdaf' name='linear'/>
      <parameter type-id='bc47ccdc' name='x'/>
      <parameter type-id='b59d7dce' name='m'/>
      <parameter type-id='361f7a7d' name='y'/>
      <parameter type-id='eaa32e2f' name='workspace'/>
      <parameter type-id='b59d7dce' name='bytes'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/range/arrays.c' language='LANG_C11'>
    <enum-decl name='qnt_range_path' id='31795947'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_PATH_FLOAT' value='0'/>
      <enumerator name='QNT_PATH_FIXED' value='1'/>
    </enum-decl>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <class-decl name='qnt_code_range' size-in-bits='96' is-struct='yes' visibility='default' id='181cf7f4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='min' type-id='a6c45d85' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='max' type-id='a6c45d85' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='qnt_code_range' type-id='181cf7f4' id='3ac22821'/>
    <typedef-decl name='qnt_range_path' type-id='31795947' id='a8ef98a3'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <function-decl name='qnt_range_quantize' mangled-name='qnt_range_quantize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_range_quantize'>
      <parameter type-id='bc47ccdc' name='x'/>
      <parameter type-id='eaa32e2f' name='codes'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='3ac22821' name='to'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_range_quantize_unclamped' mangled-name='qnt_range_quantize_unclamped' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_range_quantize_unclamped'>
      <parameter type-id='bc47ccdc' name='x'/>
      <parameter type-id='cb785ebf' name='codes'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='3ac22821' name='to'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_range_dequantize' mangled-name='qnt_range_dequantize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_range_dequantize'>
      <parameter type-id='eaa32e2f' name='codes'/>
      <parameter type-id='361f7a7d' name='x'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='3ac22821' name='from'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_range_requantize' mangled-name='qnt_range_requantize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_range_requantize'>
      <parameter type-id='eaa32e2f' name='codes'/>
      <parameter type-id='eaa32e2f' name='result'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='3ac22821' name='from'/>
      <parameter type-id='3ac22821' name='to'/>
      <parameter type-id='a8ef98a3' name='path'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/range/shrink.c' language='LANG_C11'>
    <class-decl name='qnt_shrink_options' size-in-bits='192' is-struct='yes' visibility='default' id='2edd4c57'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='path' type-id='a8ef98a3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='keep_range' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='reserved' type-id='c1c22e6c' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='qnt_shrink_options' type-id='2edd4c57' id='64760ece'/>
    <qualified-type-def type-id='64760ece' const='yes' id='806389fe'/>
    <pointer-type-def type-id='806389fe' size-in-bits='64' id='f0b1f8bc'/>
    <pointer-type-def type-id='3ac22821' size-in-bits='64' id='39ad5e62'/>
    <function-decl name='qnt_range_shrink' mangled-name='qnt_range_shrink' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_range_shrink'>
      <parameter type-id='1f526493' name='codes'/>
      <parameter type-id='ae3e8ca6' name='result'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='3ac22821' name='from'/>
      <parameter type-id='f0b1f8bc' name='options'/>
      <parameter type-id='39ad5e62' name='to'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/range/values.c' language='LANG_C11'>
    <function-decl name='qnt_range_quantize_value' mangled-name='qnt_range_quantize_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_range_quantize_value'>
      <parameter type-id='a6c45d85' name='x'/>
      <parameter type-id='3ac22821' name='to'/>
      <parameter type-id='4aafb922' name='code'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_range_dequantize_value' mangled-name='qnt_range_dequantize_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_range_dequantize_value'>
      <parameter type-id='3ff5601b' name='code'/>
      <parameter type-id='3ac22821' name='from'/>
      <parameter type-id='361f7a7d' name='x'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_range_requantize_value' mangled-name='qnt_range_requantize_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_range_requantize_value'>
      <parameter type-id='3ff5601b' name='code'/>
      <parameter type-id='3ac22821' name='from'/>
      <parameter type-id='3ac22821' name='to'/>
      <parameter type-id='4aafb922' name='result'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_range_step' mangled-name='qnt_range_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_range_step'>
      <parameter type-id='3ac22821' name='range'/>
      <parameter type-id='361f7a7d' name='step'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_range_of_product' mangled-name='qnt_range_of_product' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_range_of_product'>
      <parameter type-id='3ac22821' name='a'/>
      <parameter type-id='3ac22821' name='b'/>
      <parameter type-id='6f5e2686' name='type'/>
      <parameter type-id='39ad5e62' name='product'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/requantize/params.c' language='LANG_C11'>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <function-decl name='qnt_requantize_multiplier' mangled-name='qnt_requantize_multiplier' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_requantize_multiplier'>
      <parameter type-id='a6c45d85' name='input_scale'/>
      <parameter type-id='a6c45d85' name='weight_scale'/>
      <parameter type-id='a6c45d85' name='output_scale'/>
      <parameter type-id='361f7a7d' name='multiplier'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_q31_from_real' mangled-name='qnt_q31_from_real' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_q31_from_real'>
      <parameter type-id='a0eb0f08' name='real'/>
      <parameter type-id='4aafb922' name='q31'/>
      <parameter type-id='4aafb922' name='shift'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_quantize_bias' mangled-name='qnt_quantize_bias' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_quantize_bias'>
      <parameter type-id='bc47ccdc' name='bias'/>
      <parameter type-id='4aafb922' name='q'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='a6c45d85' name='input_scale'/>
      <parameter type-id='bc47ccdc' name='weight_scales'/>
      <parameter type-id='b59d7dce' name='count'/>
      <parameter type-id='78c01427' name='saturated'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/requantize/requantize.c' language='LANG_C11'>
    <enum-decl name='qnt_requantize_mode' id='08aa7c62'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_REQUANTIZE_FLOAT' value='0'/>
      <enumerator name='QNT_REQUANTIZE_GEMMLOWP' value='1'/>
    </enum-decl>
    <array-type-def dimensions='1' type-id='b59d7dce' size-in-bits='512' id='716c7f0b'>
      <subrange length='8' type-id='f0981eec' id='56e0c0b1'/>
    </array-type-def>
    <class-decl name='qnt_requantization' size-in-bits='768' is-struct='yes' visibility='default' id='7aaf0a3b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='type' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='mode' type-id='4502017e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='zero_point' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='qmin' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='qmax' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='axis' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='multipliers' type-id='bc47ccdc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='q31' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='shifts' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='bias' type-id='1f526493' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='reserved' type-id='85c64d26' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='qnt_tensor' size-in-bits='704' is-struct='yes' visibility='default' id='9422b91a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='rank' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='dims' type-id='716c7f0b' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='qnt_requantization' type-id='7aaf0a3b' id='4bfada32'/>
    <typedef-decl name='qnt_requantize_mode' type-id='08aa7c62' id='4502017e'/>
    <typedef-decl name='qnt_tensor' type-id='9422b91a' id='9381f40f'/>
    <qualified-type-def type-id='4bfada32' const='yes' id='798f77a2'/>
    <pointer-type-def type-id='798f77a2' size-in-bits='64' id='e4d92b18'/>
    <qualified-type-def type-id='9381f40f' const='yes' id='e40c2a9f'/>
    <pointer-type-def type-id='e40c2a9f' size-in-bits='64' id='b4273aef'/>
    <function-decl name='qnt_requantize_i32_i8' mangled-name='qnt_requantize_i32_i8' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_requantize_i32_i8'>
      <parameter type-id='1f526493' name='acc'/>
      <parameter type-id='256d5229' name='q'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='a6c45d85' name='multiplier'/>
      <parameter type-id='3ff5601b' name='zero_point'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_requantize_i32_u8' mangled-name='qnt_requantize_i32_u8' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_requantize_i32_u8'>
      <parameter type-id='1f526493' name='acc'/>
      <parameter type-id='ae3e8ca6' name='q'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='a6c45d85' name='multiplier'/>
      <parameter type-id='3ff5601b' name='zero_point'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_requantize' mangled-name='qnt_requantize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_requantize'>
      <parameter type-id='b4273aef' name='acc'/>
      <parameter type-id='e4d92b18' name='how'/>
      <parameter type-id='eaa32e2f' name='codes'/>
      <parameter type-id='2a5b3c0b' name='threads'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/self_test/self_test.c' language='LANG_C11'>
    <function-decl name='qnt_self_test' mangled-name='qnt_self_test' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_self_test'>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='../quant/tensor.c' language='LANG_C11'>
    <enum-decl name='qnt_type_kind' id='2c9ee2cd'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='QNT_KIND_REAL' value='0'/>
      <enumerator name='QNT_KIND_INTEGER' value='1'/>
      <enumerator name='QNT_KIND_MINIFLOAT' value='2'/>
      <enumerator name='QNT_KIND_MICROSCALED' value='3'/>
      <enumerator name='QNT_KIND_SELF_SCALED' value='4'/>
    </enum-decl>
    <class-decl name='qnt_type_info' size-in-bits='384' is-struct='yes' visibility='default' id='c6f728f0'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='4f43d131' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='bits' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='min' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='max' type-id='3ff5601b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='block' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='block_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='element' type-id='6f5e2686' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='scale' type-id='6f5e2686' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='qnt_type_info' type-id='c6f728f0' id='841f51df'/>
    <typedef-decl name='qnt_type_kind' type-id='2c9ee2cd' id='4f43d131'/>
    <qualified-type-def type-id='841f51df' const='yes' id='a1b7d36f'/>
    <pointer-type-def type-id='a1b7d36f' size-in-bits='64' id='d961959f'/>
    <pointer-type-def type-id='6f5e2686' size-in-bits='64' id='841d24ab'/>
    <function-decl name='qnt_type_describe' mangled-name='qnt_type_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_type_describe'>
      <parameter type-id='6f5e2686' name='type'/>
      <return type-id='d961959f'/>
    </function-decl>
    <function-decl name='qnt_type_from_name' mangled-name='qnt_type_from_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_type_from_name'>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='841d24ab' name='type'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_storage_size' mangled-name='qnt_storage_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_storage_size'>
      <parameter type-id='6f5e2686' name='type'/>
      <parameter type-id='b59d7dce' name='n'/>
      <parameter type-id='78c01427' name='bytes'/>
      <return type-id='07a35358'/>
    </function-decl>
    <function-decl name='qnt_element_count' mangled-name='qnt_element_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='qnt_element_count'>
      <parameter type-id='b4273aef' name='tensor'/>
      <parameter type-id='78c01427' name='n'/>
      <return type-id='07a35358'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
