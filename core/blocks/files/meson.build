blocks = ['read', 'table', 'write']
core_sources += files('reading.c')
