blocks = ['validate', 'compare']

core_sources += files('rules.c')
