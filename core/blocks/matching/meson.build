core_sources += files(
  'compared.c',
  'expectations.c',
  'growth.c',
  'layout.c',
  'matching.c',
  'pairing.c',
  'report.c',
  'settings.c',
)
