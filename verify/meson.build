verify_dep = formats_dep
