foreach name : ['inspector', 'preview']
  test(name, ui_test_wrapper,
    args: executable('test-' + name, 'test-' + name + '.c', 'panels.c', dependencies: [libtenon_ui_dep, support_dep]),
    suite: 'ui',
    timeout: 300,
  )
endforeach
