blocks = ['clean', 'split', 'rename', 'bin']

core_sources += files('edits.c')
