dump_grid = executable('dump-grid', 'dump-grid.c', dependencies: libtenon_dep)

# Debian's own comes first, since that is the one with python3-openpyxl.
formats_python = find_program('/usr/bin/python3', 'python3')

foreach name, suites : {
  'json': ['threads'],
  'round_trip': [],
  'sqlite': [],
  'xlsx_public': [],
  'xlsx_read': ['threads'],
  'xlsx_write': [],
}
  test('formats-' + name.replace('_', '-'), formats_python,
    args: ['-B', files('test_@0@.py'.format(name))],
    env: {'TENON': tenon.full_path(), 'TENON_DUMP_GRID': dump_grid.full_path()},
    depends: [tenon, dump_grid],
    suite: ['formats'] + suites,
    timeout: 240,
  )
endforeach
