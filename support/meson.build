support_dep = internals_dep
