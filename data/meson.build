install_subdir('examples', install_dir: get_option('datadir') / 'tenon')
install_subdir('schema', install_dir: get_option('datadir') / 'tenon')
