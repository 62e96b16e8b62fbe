tenon_desktop = executable('tenon-desktop', 'main.c',
  c_args: '-DTN_LOCALE_DIR="@0@"'.format(get_option('prefix') / get_option('localedir')),
  dependencies: libtenon_ui_dep,
  build_rpath: engines_runtime,
  install: true,
)
