blocks = ['read', 'table', 'write']
core_sources += files('csv-sink.c', 'reading.c')
