blocks = ['select', 'filter', 'formula']

core_sources += files('calculation.c', 'conversion.c', 'held.c', 'items.c')
