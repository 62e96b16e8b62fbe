core_sources += files(
  'bypass.c',
  'corners.c',
  'deal.c',
  'firsts.c',
  'keyed.c',
  'part.c',
  'slices.c',
  'sorted.c',
  'spill.c',
  'survey.c',
)
