core_sources += files(
  'advice.c',
  'aligned.c',
  'blocks.c',
  'csv.c',
  'cursor.c',
  'edges.c',
  'exponents.c',
  'format.c',
  'gutters.c',
  'layout.c',
  'local-sink.c',
  'rewrite.c',
  'sample.c',
  'scan.c',
  'source.c',
)
kernel_sources += files('kernel.c')
