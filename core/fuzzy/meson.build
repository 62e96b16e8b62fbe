core_sources += files(
  'distance.c',
  'floors.c',
  'fuzzy.c',
  'keep-all.c',
  'keep-best.c',
  'keep-one-to-one.c',
  'lanes-avx2.c',
  'lanes-avx512.c',
  'lanes.c',
  'letter-index.c',
  'letter-measure.c',
  'letters.c',
  'ranking.c',
  'records.c',
  'score.c',
  'search.c',
  'ties.c',
  'trigram-measure.c',
  'trigrams.c',
  'variety.c',
)

# The parts of the block, and what only they use.
core_sources += files(
  '../blocks/combine/fuzzy-match-decisions.c',
  '../blocks/combine/fuzzy-match-patch.c',
  '../blocks/combine/fuzzy-match-plan.c',
  '../blocks/combine/fuzzy-match-review.c',
  '../blocks/combine/fuzzy-match-reviewer.c',
  '../blocks/combine/fuzzy-match-settings.c',
  '../compute/groups-whole.c',
)
