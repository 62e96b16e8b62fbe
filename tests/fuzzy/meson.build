test('fuzzy-pairs',
  executable('test-fuzzy-pairs', 'test-pairs.c', 'naive.c', 'naive-scores.c', dependencies: libtenon_dep),
  suite: ['fuzzy', 'threads'],
  timeout: 240,
)
