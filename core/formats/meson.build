core_sources += files('json-format.c')
