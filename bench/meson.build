bench_dep = formats_dep
