core_sources += files(
  'csv-format.c',
  'outputs.c',
  'paths.c',
  'spool.c',
)
