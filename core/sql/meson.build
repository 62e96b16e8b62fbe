core_sources += files('dialect.c')
