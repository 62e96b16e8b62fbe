core_sources += files()
core_sources += files('report.c')
