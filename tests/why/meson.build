foreach name : ['command', 'properties']
  test('why-' + name, cli_python,
    args: ['-B', files('test_@0@.py'.format(name)), tenon],
    env: {'PYTHONPATH': meson.project_source_root() / 'tests' / 'cli'},
    suite: 'cli',
    timeout: 300,
  )
endforeach

if get_option('desktop')
  test('matches', ui_test_wrapper,
    args: executable('test-matches', 'test-matches.c', link_with: panels_fixture, dependencies: panels_dependencies),
    suite: 'ui',
    timeout: 300,
  )
endif
