core_sources += files('block.c', 'gate.c', 'job.c', 'registry.c', 'sql-job.c')

subdir('matching')

# A category lists its blocks in the palette's order. The block "asof-join" is `tn_block_asof_join` in
# asof-join.c.
block_symbols = []
foreach category : ['files', 'combine', 'calculate', 'shape', 'tidy', 'check']
  blocks = []
  subdir(category)
  foreach block : blocks
    core_sources += files(category / block + '.c')
    block_symbols += 'BLOCK (tn_block_@0@)'.format(block.underscorify())
  endforeach
endforeach

configure_file(output: 'block-list.h', configuration: {'TN_EACH_BLOCK(BLOCK)': ' '.join(block_symbols)})
