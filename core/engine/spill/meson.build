core_sources += files('bypass.c', 'corners.c', 'deal.c', 'keyed.c', 'part.c', 'slices.c', 'sorted.c', 'spill.c', 'survey.c')
