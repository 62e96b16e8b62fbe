core_sources += files(
  'cells.c',
  'chunk.c',
  'float-text.cc',
  'number.c',
  'schema.c',
  'sheet.c',
  'spell.c',
  'table.c',
  'tally.c',
  'type.c',
  'values.c',
)
