library_sources += files('dispatch.c', 'platform.c', 'tiers.c')
