blocks = ['clean', 'split', 'rename', 'bin']

core_sources += files('edits.c')
core_sources += files('tidy-sql.c')
