core_sources += files()
core_sources += files('report.c', 'report-json.c', 'report-text.c')
