core_sources += files('dialect.c', 'functions.c', 'relation.c', 'value.c', 'writer.c')
