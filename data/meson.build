install_subdir('examples', install_dir: get_option('datadir') / 'tenon')
install_subdir('schema', install_dir: get_option('datadir') / 'tenon')

# These come from running `tenon`.
if meson.can_run_host_binaries()
  subdir('shell')
endif
