datadir = get_option('datadir')
man1 = get_option('mandir') / 'man1'

shell_files = custom_target('manual-and-completions',
  input: 'generate.py',
  output: ['tenon.1', 'tenon-desktop.1', 'tenon', '_tenon', 'tenon.fish'],
  command: [find_program('python3'), '@INPUT@', tenon, '@OUTDIR@'],
  install: true,
  install_dir: [
    man1,
    get_option('desktop') ? man1 : false,
    datadir / 'bash-completion/completions',
    datadir / 'zsh/site-functions',
    datadir / 'fish/vendor_completions.d',
  ],
)
