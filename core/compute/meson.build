core_sources += files(
  'dictionary.c',
  'groups.c',
  'keys.c',
  'normalize.c',
  'order.c',
  'partition.c',
  'ranks.c',
  'sort.c',
  'spellings.c',
)
