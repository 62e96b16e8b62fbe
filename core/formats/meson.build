core_sources += files('file-type.c', 'json-format.c')
