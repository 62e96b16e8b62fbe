core_sources += files(
  'blanking.c',
  'column-survey.c',
  'conversion.c',
  'csv-advice.c',
  'csv-blocks.c',
  'csv-cursor.c',
  'csv-faults.c',
  'csv-format.c',
  'csv-layout.c',
  'csv-rewrite.c',
  'csv-sample.c',
  'csv-scan.c',
  'csv-tail.c',
  'doubt.c',
  'header-names.c',
  'heading-advice.c',
  'heading.c',
  'month-names.c',
  'offer.c',
  'outputs.c',
  'paths.c',
  'pattern.c',
  'sample.c',
  'source-decoding.c',
  'source.c',
  'spelling-moment.c',
  'spelling-number.c',
  'spelling.c',
  'spool.c',
  'verdict.c',
)

kernel_levels = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mbmi', '-mbmi2', '-mlzcnt', '-mpclmul']
  kernel_levels += {'avx2': avx2, 'avx512': avx2 + ['-mavx512bw', '-mavx512vl', '-mavx512vbmi2']}
endif
foreach level, flags : kernel_levels
  core_libraries += static_library('csv-kernel-' + level, 'csv-kernel.c',
    c_args: flags + ['-DTN_CSV_KERNEL=tn_csv_kernel_' + level],
    include_directories: core_include,
    dependencies: core_dependencies,
  )
endforeach
