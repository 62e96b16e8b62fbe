blocks = ['join', 'lookup', 'asof-join', 'fuzzy-match', 'union', 'zip', 'cross-join']
