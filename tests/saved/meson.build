test('saved-cases', run_cases, args: [tenon, files('layout.cases', 'spellings.cases')], suite: 'saved', timeout: 120)
