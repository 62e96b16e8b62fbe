ui_sources += files(
  'application.c',
  'copy-sql.c',
  'dialogs.c',
  'examples.c',
  'files.c',
  'offers.c',
  'panes.c',
  'parameters.c',
  'plan.c',
  'run.c',
  'start.c',
  'window.c',
)
