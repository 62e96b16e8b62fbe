test('sql-duckdb', find_program('../expr/with-peers'),
  args: [files('against_duckdb.py'), tenon],
  env: {'PYTHONDONTWRITEBYTECODE': '1'},
  suite: ['sql', 'peers'],
  timeout: 400,
)
