blocks = ['join', 'lookup', 'asof-join', 'union', 'zip', 'cross-join']
