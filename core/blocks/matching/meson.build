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
core_sources += files('matching-sql.c', 'pairing-sql.c')
