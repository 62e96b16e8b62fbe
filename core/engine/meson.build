core_sources += files(
  'cache.c',
  'evaluate.c',
  'executor.c',
  'pump.c',
  'relevance.c',
  'resolution.c',
  'run.c',
  'schedule.c',
  'sequencer.c',
  'stage.c',
  'targets.c',
)
