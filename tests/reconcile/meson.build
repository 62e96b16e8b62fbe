test('reconcile-cases', find_program('python3'),
  args: [meson.project_source_root() / 'tests/cases/run', tenon, files('reconcile.cases')],
  suite: 'reconcile',
  timeout: 120,
)
