blocks = ['join', 'lookup', 'asof-join', 'fuzzy-match', 'reconcile', 'union', 'zip', 'cross-join']

# The parts of Reconcile, and what it shares with Fuzzy Match.
core_sources += files(
  'reconcile-ledger.c',
  'reconcile-loosen.c',
  'reconcile-manual.c',
  'reconcile-notes.c',
  'reconcile-pass.c',
  'reconcile-plan.c',
  'reconcile-report.c',
  'reconcile-result.c',
  'reconcile-reviewer.c',
  'reconcile-settings.c',
  '../matching/named-rows.c',
  '../matching/own-column.c',
  '../matching/similarity.c',
  '../../match/closest-names.c',
  '../../match/closest-shelves.c',
  '../../match/closest.c',
)
core_sources += files('asof-join-sql.c', 'fuzzy-match-sql.c', 'stacking-sql.c')
