core_sources += files('dialect.c', 'fit.c', 'functions.c', 'relation.c', 'value.c', 'writer.c')
