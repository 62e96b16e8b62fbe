foreach name : ['inspector', 'preview']
  test(name, ui_test_wrapper,
    args: executable('test-' + name, 'test-' + name + '.c', 'panels.c', dependencies: [window_driver_dep, support_dep]),
    suite: 'ui',
    timeout: 300,
  )
endforeach
