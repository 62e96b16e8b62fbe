core_sources += files('export.c', 'find.c', 'profile.c', 'ranking.c', 'view.c', 'visible.c')
core_sources += files(
  '../match/suggest.c',
  '../match/suggest-names.c',
  '../match/suggest-sample.c',
  '../match/suggest-settings.c',
)
