test('pipeline',
  executable('test-pipeline', 'main.c', 'test-edit.c', 'test-file.c', 'test-json.c', 'test-layout.c',
    'test-settings.c', dependencies: libtenon_dep),
  suite: 'pipeline',
)
