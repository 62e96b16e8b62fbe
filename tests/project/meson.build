test('project', cli_python, args: ['-B', files('test_project.py'), tenon], suite: 'project')
test('docs', cli_python, args: ['-B', files('test_docs.py'), tenon], suite: 'project', timeout: 120)
if meson.can_run_host_binaries()
  test('shell', cli_python,
    args: ['-B', files('test_shell.py'), tenon, meson.project_build_root() / 'data/shell'],
    depends: shell_files,
    suite: 'project',
  )
endif
