ui_sources += files(
  'cell-grid.c',
  'cell-grid-input.c',
  'cell-grid-labels.c',
  'cell-label.c',
  'chore.c',
  'column-widths.c',
  'find-bar.c',
  'ink.c',
  'notice.c',
  'outlet.c',
  'port-tabs.c',
  'preview.c',
  'profile-card.c',
  'profile-page.c',
  'rows-page.c',
)
ui_sources += gnome.compile_resources('preview-resources', 'preview.gresource.xml', c_name: 'tn_preview')
