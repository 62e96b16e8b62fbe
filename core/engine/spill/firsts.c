/* Counting the different values of a group that has more than memory holds: parts by value find the rows
 * where each first stands, and the block then only counts those. */
#include "engine/spill/internal.h"

#include "aggregation/grouping.h"

typedef struct {
  TnKeyedWork work; /* first */
  guint8 *bits;
} Search;

static void
set_bit (const Search *search, guint64 row)
{
  __atomic_fetch_or (&search->bits[row / 8], 1U << row % 8, __ATOMIC_RELAXED);
}

static TnPartOutcome
search_part (TnKeyedWork *work, const TnInputPart *part, TnWorkers *workers)
{
  const TnTable *table = part->tables[0];

  if (part->has_one_key) {
    set_bit ((Search *) work, tn_part_row (part, 0, 0));
    return TN_PART_DONE;
  }

  g_autoptr (TnChunk) rows = tn_table_flatten (table, workers);
  g_autoptr (TnGroups) groups = rows != NULL ? tn_groups_new (work->rules, rows, workers) : NULL;
  tn_autofree guint32 *numbers = tn_new (guint32, table->n_rows);
  if (groups == NULL || numbers == NULL)
    return TN_PART_TOO_LARGE;
  tn_numbers_read (rows, table->schema->n_columns, numbers);
  for (guint32 id = 0; id < groups->n_groups; id++) {
    const guint64 first = tn_dictionary_first_row (groups->dictionary, id);

    if (first < table->n_rows)
      set_bit ((Search *) work, numbers[first]);
  }
  return TN_PART_DONE;
}

static guint8 *
search_column (const TnTable *table, guint column, const TnKeyPart *listed, TnWorkers *workers)
{
  const guint n_columns = table->schema->n_columns;
  const TnKeyPart value = tn_grouping_part (column, table->schema->columns[column].type);
  const TnKeyPart key[] = { value, listed != NULL ? *listed : value };
  g_autofree guint8 *needed = g_new0 (guint8, n_columns);
  tn_autofree guint8 *bits = tn_new0 (guint8, table->n_rows / 8 + 1);
  Search search = { { search_part,
                      1,
                      { { key, listed != NULL ? 2 : 1, TN_BLANK_IS_A_VALUE } },
                      { needed },
                      { TRUE },
                      .workers = workers },
                    bits };

  if (bits == NULL)
    return NULL;
  needed[key[0].column] = needed[key[1].column] = TRUE;

  TnTable *unnumbered = tn_table_new (table->schema);
  for (guint i = 0; i < table->n_chunks; i++) {
    g_autoptr (TnChunk) chunk = tn_chunk_pick_columns (table->chunks[i], NULL, n_columns);
    tn_table_append (unnumbered, chunk);
  }

  const gboolean could_page = tn_memory_allow_paging (FALSE);
  const gboolean is_done = tn_for_each_part (&search.work, &unnumbered);
  tn_memory_allow_paging (could_page);
  return is_done ? g_steal_pointer (&bits) : NULL;
}

GPtrArray *
tn_find_firsts (const TnTable *table, const guint8 *counted, const TnKeyPart *listed, TnWorkers *workers)
{
  g_autoptr (GPtrArray) firsts = g_ptr_array_new_with_free_func (tn_free);

  g_ptr_array_set_size (firsts, (int) table->schema->n_columns);
  for (guint column = 0; counted != NULL && column < firsts->len; column++)
    if (counted[column] && (firsts->pdata[column] = search_column (table, column, listed, workers)) == NULL)
      return NULL;
  return g_steal_pointer (&firsts);
}
