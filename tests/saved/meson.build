test('saved-cases', run_cases, args: [tenon, files('layout.cases', 'spellings.cases')], suite: 'saved', timeout: 120)

test('saved-fixes', executable('test-fixes', 'test-fixes.c', dependencies: support_dep), suite: 'saved')

foreach name, suites : {'folders': [], 'messy': ['threads'], 'public': []}
  test('saved-' + name, find_program('python3'),
    args: ['-B', files('test_@0@.py'.format(name))],
    env: {'TENON': tenon.full_path()},
    depends: tenon,
    suite: ['saved'] + suites,
    timeout: 300,
  )
endforeach
