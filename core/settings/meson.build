core_sources += files('declared.c', 'json.c', 'json-print.c', 'parameters.c', 'read.c', 'scalar.c')
