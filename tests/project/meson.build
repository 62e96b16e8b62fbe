test('project', cli_python, args: ['-B', files('test_project.py'), tenon], suite: 'project')
