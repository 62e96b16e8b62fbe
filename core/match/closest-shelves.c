#include "match/closest-shelves.h"

#include "compute/sort.h"

static gboolean
sort_by_field (const TnEntry *entries, guint32 count, TnEntryField field, gconstpointer context,
               guint32 *order, TnWorkers *workers)
{
  tn_autofree guint64 *words = tn_new (guint64, count);
  TnExact least = count > 0 ? field (entries, context) : 0;
  TnExact greatest = least;

  for (guint32 i = 0; i < count; i++) {
    const TnExact value = field (&entries[i], context);
    least = MIN (least, value);
    greatest = MAX (greatest, value);
  }
  for (int shift = 0; words != NULL && shift < 128 && (greatest - least) >> shift != 0; shift += 64) {
    for (guint32 i = 0; i < count; i++)
      words[i] = (guint64) ((field (&entries[order[i]], context) - least) >> shift);
    if (!tn_sort_words (words, order, count, workers))
      return FALSE;
  }
  return words != NULL;
}

guint32 *
tn_entries_order (const TnEntry *entries, guint32 count, const TnEntryField *fields, gconstpointer context,
                  TnWorkers *workers)
{
  tn_autofree guint32 *order = tn_new (guint32, count);
  guint n_fields = 0;

  if (order == NULL)
    return NULL;
  for (guint32 i = 0; i < count; i++)
    order[i] = i;
  while (fields[n_fields] != NULL)
    n_fields++;
  while (n_fields-- > 0)
    if (!sort_by_field (entries, count, fields[n_fields], context, order, workers))
      return NULL;
  return g_steal_pointer (&order);
}

static TnExact
key_and_name_of (const TnEntry *entry, gconstpointer context G_GNUC_UNUSED)
{
  return (TnExact) entry->key << 32 | entry->name;
}

static TnExact
side_of (const TnEntry *entry, gconstpointer context G_GNUC_UNUSED)
{
  return entry->side;
}

static TnExact
band_of (const TnEntry *entry, gconstpointer rule)
{
  return tn_floor_divide (entry->time, ((const TnClosestRule *) rule)->within + 1);
}

static TnExact
amount_of (const TnEntry *entry, gconstpointer context G_GNUC_UNUSED)
{
  return entry->amount;
}

static TnExact
time_of (const TnEntry *entry, gconstpointer context G_GNUC_UNUSED)
{
  return entry->time;
}

static gboolean
sort_entries (TnShelves *shelves, TnWorkers *workers)
{
  static const TnEntryField exact[] = { key_and_name_of, amount_of, side_of, time_of, NULL };
  static const TnEntryField tolerant[] = { key_and_name_of, side_of, band_of, amount_of, time_of, NULL };
  tn_autofree guint32 *order =
    tn_entries_order (shelves->entries, shelves->count, shelves->rule.tolerance == 0 ? exact : tolerant,
                      &shelves->rule, workers);
  tn_autofree TnEntry *unsorted = tn_new (TnEntry, shelves->count);

  if (order == NULL || unsorted == NULL)
    return FALSE;
  memcpy (unsorted, shelves->entries, shelves->count * sizeof (TnEntry));
  for (guint32 place = 0; place < shelves->count; place++)
    shelves->entries[place] = unsorted[order[place]];
  return TRUE;
}

static gboolean
are_alike (const TnShelves *shelves, const TnEntry *a, const TnEntry *b)
{
  return a->key == b->key && a->name == b->name && (shelves->rule.tolerance > 0 || a->amount == b->amount);
}

static guint32
root_of (TnPlaces tree)
{
  return tree.first + (tree.end - tree.first) / 2;
}

static TnPlaces
branch_of (TnPlaces tree, gboolean upper)
{
  return upper ? (TnPlaces){ root_of (tree) + 1, tree.end } : (TnPlaces){ tree.first, root_of (tree) };
}

static void
refresh_root (TnShelves *shelves, TnPlaces tree)
{
  const TnEntry *entries = shelves->entries;
  TnSlot *root = &shelves->slots[root_of (tree)];

  root->earliest = root->latest = root->partner == TN_NO_PLACE ? root_of (tree) : TN_NO_PLACE;
  for (int upper = FALSE; upper <= TRUE; upper++) {
    const TnPlaces branch = branch_of (tree, upper);
    const TnSlot *below = &shelves->slots[root_of (branch)];
    if (branch.first == branch.end || below->earliest == TN_NO_PLACE)
      continue;
    if (root->earliest == TN_NO_PLACE || entries[below->earliest].time < entries[root->earliest].time)
      root->earliest = below->earliest;
    if (root->latest == TN_NO_PLACE || entries[below->latest].time > entries[root->latest].time)
      root->latest = below->latest;
  }
}

static void
grow_tree (TnShelves *shelves, TnPlaces tree)
{
  if (tree.first == tree.end)
    return;
  grow_tree (shelves, branch_of (tree, FALSE));
  grow_tree (shelves, branch_of (tree, TRUE));
  refresh_root (shelves, tree);
}

gboolean
tn_shelves_init (TnShelves *shelves, const TnClosestRule *rule, TnEntry *entries, guint32 count,
                 TnWorkers *workers)
{
  *shelves = (TnShelves){ .rule = *rule, .count = count, .entries = entries };
  if (!sort_entries (shelves, workers) || (shelves->slots = tn_new (TnSlot, count)) == NULL ||
      (shelves->starts = tn_new (guint32, (gsize) count + 1)) == NULL)
    return FALSE;

  for (guint32 place = 0; place < count; place++) {
    const TnEntry *entry = &entries[place];
    if (place == 0 || entry[-1].side != entry->side || !are_alike (shelves, entry - 1, entry))
      shelves->starts[shelves->n_shelves++] = place;
    shelves->slots[place] = (TnSlot){ .shelf = shelves->n_shelves - 1, .partner = TN_NO_PLACE };
  }
  shelves->starts[shelves->n_shelves] = count;
  for (guint32 shelf = 0; shelf < shelves->n_shelves; shelf++)
    grow_tree (shelves, tn_shelves_places (shelves, shelf));
  return (shelves->link_starts = tn_new0 (guint32, (gsize) shelves->n_shelves + 1)) != NULL;
}

void
tn_shelves_clear (TnShelves *shelves)
{
  tn_free (shelves->slots);
  tn_free (shelves->starts);
  tn_free (shelves->link_starts);
  tn_free (shelves->links);
}

gboolean
tn_shelves_link_same_names (TnShelves *shelves)
{
  guint32 n_links = 0;

  if ((shelves->links = tn_new (TnLink, shelves->n_shelves)) == NULL)
    return FALSE;
  for (guint32 shelf = 0; shelf < shelves->n_shelves; shelf++) {
    const TnEntry *entry = &shelves->entries[shelves->starts[shelf]];
    const guint32 other = entry->side == 0 ? shelf + 1 : shelf - 1;
    if (other < shelves->n_shelves && are_alike (shelves, entry, &shelves->entries[shelves->starts[other]]))
      shelves->links[n_links++] = (TnLink){ TN_SAME_NAME, other };
    shelves->link_starts[shelf + 1] = n_links;
  }
  return TRUE;
}

/* `time` is where a band begins. */
static guint32
seek_band (const TnShelves *shelves, TnPlaces places, gint64 time)
{
  while (places.first < places.end)
    places = branch_of (places, shelves->entries[root_of (places)].time < time);
  return places.first;
}

TnPlaces
tn_shelves_band (const TnShelves *shelves, guint32 shelf, gint64 time)
{
  const TnPlaces all = tn_shelves_places (shelves, shelf);
  if (shelves->rule.tolerance == 0)
    return all;

  const gint64 width = shelves->rule.within + 1;
  const gint64 start = (gint64) tn_floor_divide (time, width) * width;
  return (TnPlaces){ seek_band (shelves, all, start), seek_band (shelves, all, start + width) };
}

guint32
tn_shelves_seek (const TnShelves *shelves, TnPlaces places, TnExact amount, gint64 time)
{
  while (places.first < places.end) {
    const TnEntry *entry = &shelves->entries[root_of (places)];
    places = branch_of (places, entry->amount != amount ? entry->amount < amount : entry->time < time);
  }
  return places.first;
}

typedef struct {
  const TnShelves *shelves;
  TnPlaces places;
  gint64 from, to;
  gboolean last;
} Hunt;

static guint32
hunt_in (const Hunt *hunt, TnPlaces tree)
{
  if (MAX (tree.first, hunt->places.first) >= MIN (tree.end, hunt->places.end))
    return TN_NO_PLACE;

  const TnEntry *entries = hunt->shelves->entries;
  const guint32 root = root_of (tree);
  const TnSlot *slot = &hunt->shelves->slots[root];
  if (slot->earliest == TN_NO_PLACE || entries[slot->earliest].time > hunt->to ||
      entries[slot->latest].time < hunt->from)
    return TN_NO_PLACE;

  const guint32 found = hunt_in (hunt, branch_of (tree, hunt->last));
  if (found != TN_NO_PLACE)
    return found;
  if (slot->partner == TN_NO_PLACE && root >= hunt->places.first && root < hunt->places.end &&
      entries[root].time >= hunt->from && entries[root].time <= hunt->to)
    return root;
  return hunt_in (hunt, branch_of (tree, !hunt->last));
}

guint32
tn_shelves_find_free (const TnShelves *shelves, guint32 shelf, TnPlaces places, gint64 time, gboolean last)
{
  const Hunt hunt = { shelves, places, time - shelves->rule.within, time + shelves->rule.within, last };
  return hunt_in (&hunt, tn_shelves_places (shelves, shelf));
}

/* Whether the tree's root has changed. */
static gboolean
refresh_path (TnShelves *shelves, TnPlaces tree, guint32 place)
{
  const guint32 root = root_of (tree);

  if (root != place && !refresh_path (shelves, branch_of (tree, place > root), place))
    return FALSE;
  const TnSlot before = shelves->slots[root];
  refresh_root (shelves, tree);
  return before.earliest != shelves->slots[root].earliest || before.latest != shelves->slots[root].latest;
}

void
tn_shelves_take (TnShelves *shelves, guint32 place, guint32 partner)
{
  shelves->slots[place].partner = partner;
  refresh_path (shelves, tn_shelves_places (shelves, shelves->slots[place].shelf), place);
}
