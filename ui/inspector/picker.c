#include "inspector/picker.h"

#include "model/background.h"
#include "settings/column-choice.h"
#include "settings/parameters.h"
#include "widgets/parts.h"

#define PAGE 30
#define SEARCH_FROM 10
#define MOST_MATCHES_NAMED 8
#define OPTION_KEY "tn-option"

typedef struct {
  TnPickerOption option;
  const char *folded; /* for the search */
  gboolean ticked;
} Entry;

struct _TnPicker {
  GtkBox parent_instance;
  TnField *field;
  const TnPickerRules *rules;
  GtkMenuButton *button;
  GtkLabel *label;

  /* From the first time that it opens. */
  GtkWidget *search, *bulk, *empty;
  GtkListBox *list;
  GStringChunk *strings;
  GPtrArray *entries; /* of Entry */
  GHashTable *by_value;
  GPtrArray *ticked;  /* in the order of ticking */
  GPtrArray *matches; /* those that the search leaves */
  guint n_rows;
  Entry typed;
  TnSchema *columns; /* that a pattern may choose among, or NULL */
};

G_DEFINE_FINAL_TYPE (TnPicker, tn_picker, GTK_TYPE_BOX)

static const char *
keep (TnPicker *self, const char *text)
{
  return text != NULL ? g_string_chunk_insert (self->strings, text) : NULL;
}

static Entry *
add_entry (TnPicker *self, TnPickerOption option)
{
  g_autofree char *folded = g_utf8_casefold (option.label, -1);
  Entry *entry = tn_boxed (Entry,
                           { keep (self, option.value), keep (self, option.label), keep (self, option.detail),
                             keep (self, option.help) },
                           keep (self, folded), FALSE);

  g_ptr_array_add (self->entries, entry);
  if (option.value != NULL)
    g_hash_table_insert (self->by_value, (gpointer) entry->option.value, entry);
  return entry;
}

void
tn_picker_offer (TnPicker *self, TnPickerOption option)
{
  add_entry (self, option);
}

void
tn_picker_offer_columns (TnPicker *self, const TnSchema *schema)
{
  for (guint i = 0; schema != NULL && i < schema->n_columns; i++) {
    const TnColumn *column = &schema->columns[i];
    g_autofree char *value = tn_parameters_escape (column->name);
    add_entry (self, (TnPickerOption){ value, column->name, .detail = tn_kind_label (column->type.kind) });
  }
}

void
tn_picker_take_patterns (TnPicker *self, const TnSchema *schema)
{
  g_clear_pointer (&self->columns, tn_schema_unref);
  if (schema == NULL)
    return;
  self->columns = tn_schema_ref ((TnSchema *) schema);
  g_object_set (self->search, "placeholder-text", _ ("Search, or q* or type:number"), NULL);
}

void
tn_picker_offer_texts (TnPicker *self, json_object *texts)
{
  for (gsize i = 0; i < tn_value_length (texts); i++) {
    json_object *text = json_object_array_get_idx (texts, i);
    g_autofree char *value = tn_parameters_escape (tn_value_text (text));
    g_autofree char *label = tn_value_words (text);
    if (label != NULL)
      add_entry (self, (TnPickerOption){ value, .label = label });
  }
}

static void
set_ticked (TnPicker *self, Entry *entry, gboolean ticked)
{
  if (ticked && !entry->ticked)
    g_ptr_array_add (self->ticked, entry);
  else if (!ticked && entry->ticked)
    g_ptr_array_remove (self->ticked, entry);
  entry->ticked = ticked;
}

void
tn_picker_tick (TnPicker *self, const char *value)
{
  Entry *entry = value != NULL ? g_hash_table_lookup (self->by_value, value) : NULL;

  if (value == NULL && self->entries->len > 0 && ((Entry *) self->entries->pdata[0])->option.value == NULL)
    entry = self->entries->pdata[0];
  else if (value != NULL && entry == NULL)
    entry = add_entry (self, (TnPickerOption){ value, .label = value });
  if (entry != NULL)
    set_ticked (self, entry, TRUE);
}

static void
show_tick (GtkListBoxRow *row)
{
  const Entry *entry = g_object_get_data (G_OBJECT (row), OPTION_KEY);

  tn_set_style (GTK_WIDGET (row), "ticked", entry->ticked);
  gtk_accessible_update_state (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_STATE_CHECKED, entry->ticked, -1);
}

static GtkWidget *
row_new (Entry *entry)
{
  GtkBox *line = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 8, NULL);
  GtkBox *words = tn_box_new (GTK_ORIENTATION_VERTICAL, 1, NULL);
  GtkListBoxRow *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", line, NULL);
  GtkWidget *label = tn_label_new (entry->option.label, NULL);

  g_object_set (label, "max-width-chars", 30, "hexpand", TRUE, NULL);
  gtk_widget_set_valign (GTK_WIDGET (words), GTK_ALIGN_CENTER);
  gtk_box_append (words, label);
  if (entry->option.help != NULL) {
    GtkWidget *help = tn_paragraph_new (entry->option.help, "dim-label caption");
    g_object_set (help, "max-width-chars", 38, "width-chars", 38, NULL);
    gtk_box_append (words, help);
  }
  gtk_box_append (line, g_object_new (GTK_TYPE_IMAGE, "icon-name", "object-select-symbolic", "valign",
                                      GTK_ALIGN_CENTER, NULL));
  gtk_box_append (line, GTK_WIDGET (words));
  if (entry->option.detail != NULL)
    gtk_box_append (line, tn_label_new (entry->option.detail, "dim-label caption"));

  g_autofree char *name = g_strjoin (", ", entry->option.label, entry->option.detail, NULL);
  tn_set_accessible_name (GTK_WIDGET (row), name);
  g_object_set_data (G_OBJECT (row), OPTION_KEY, entry);
  show_tick (row);
  return GTK_WIDGET (row);
}

static void
add_page (TnPicker *self)
{
  for (const guint end = MIN (self->n_rows + PAGE, self->matches->len); self->n_rows < end; self->n_rows++)
    gtk_list_box_append (self->list, row_new (self->matches->pdata[self->n_rows]));
}

static void
on_scrolled (TnPicker *self, GtkAdjustment *adjustment)
{
  if (gtk_adjustment_get_value (adjustment) + 1.5 * gtk_adjustment_get_page_size (adjustment) >=
      gtk_adjustment_get_upper (adjustment))
    add_page (self);
}

static void
drop_rows (TnPicker *self)
{
  g_ptr_array_set_size (self->matches, 0);
  for (; self->n_rows > 0; self->n_rows--)
    gtk_list_box_remove (self->list,
                         GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, (int) self->n_rows - 1)));
}

/* The columns that a pattern stands for today; NULL if it is none. */
static char *
describe_pattern (const TnSchema *schema, const char *text)
{
  if (schema == NULL || text[0] == '!' || !tn_is_column_pattern (schema, text))
    return NULL;

  g_auto (TnLog) log = { 0 };
  g_autofree guint8 *marks = g_new0 (guint8, schema->n_columns + 1);
  g_autoptr (GString) names = g_string_new (NULL);
  guint count = 0;

  if (!tn_column_choice_mark (&(TnColumnChoice){ schema, "", .log = &log }, text, marks))
    return g_strdup (tn_log_find (&log, TN_ERROR)->text);
  for (guint column = 0; column < schema->n_columns && count <= MOST_MATCHES_NAMED; column++)
    if (marks[column]) {
      g_string_append (names, count > 0 ? ", " : "");
      g_string_append (names, count++ < MOST_MATCHES_NAMED ? schema->columns[column].name : "…");
    }
  return count > 0 ? g_strdup_printf (_ ("%s, and any new column that matches"), names->str)
                   : g_strdup (_ ("No column matches this."));
}

/* An exact match comes first, so that Enter picks what was typed. */
static void
filter (TnPicker *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->search));
  g_autofree char *folded = g_utf8_casefold (text, -1);
  gboolean exact = FALSE;

  if (tn_has_focus_within (GTK_WIDGET (self->list)))
    gtk_widget_grab_focus (self->search);
  drop_rows (self);
  for (guint i = 0; i < self->entries->len; i++) {
    Entry *entry = self->entries->pdata[i];
    const gboolean equal = *text != '\0' && (exact ? g_str_equal (entry->option.label, text)
                                                   : g_str_equal (entry->folded, folded));
    if (strstr (entry->folded, folded) != NULL)
      g_ptr_array_insert (self->matches, equal ? 0 : -1, entry);
    exact = exact || equal;
  }
  /* Then those that are described by the word, as Mean is by "average". */
  for (guint i = 0; i < self->entries->len; i++) {
    Entry *entry = self->entries->pdata[i];
    if (entry->option.help != NULL && strstr (entry->folded, folded) == NULL &&
        (g_str_match_string (text, entry->option.help, TRUE) || g_strcmp0 (entry->option.value, text) == 0))
      g_ptr_array_add (self->matches, entry);
  }
  if (self->rules->open && *text != '\0' && !exact) {
    g_autofree char *label = g_strdup_printf (_ ("Use “%s”"), text);
    g_autofree char *help = describe_pattern (self->columns, text);
    self->typed = (Entry){ .option = { keep (self, text), keep (self, label), .help = keep (self, help) } };
    g_ptr_array_add (self->matches, &self->typed);
  }
  gtk_widget_set_visible (self->empty, self->matches->len == 0);
  add_page (self);
}

static void
send_ticked (TnPicker *self)
{
  json_object *values = json_object_new_array ();

  for (guint i = 0; i < self->n_rows; i++)
    show_tick (gtk_list_box_get_row_at_index (self->list, (int) i));
  for (guint i = 0; i < self->ticked->len; i++)
    json_object_array_add (values, json_object_new_string (((Entry *) self->ticked->pdata[i])->option.value));
  self->rules->pick (self->field, values);
}

static void
pick (TnPicker *self, Entry *entry)
{
  g_autoptr (TnPicker) kept = g_object_ref (self);

  if (!self->rules->many) {
    json_object *value = entry->option.value != NULL ? json_object_new_string (entry->option.value) : NULL;
    gtk_menu_button_popdown (kept->button);
    self->rules->pick (self->field, value);
    return;
  }
  if (entry == &self->typed) {
    tn_picker_tick (self, entry->option.value);
    filter (self);
  } else {
    set_ticked (self, entry, !entry->ticked);
  }
  send_ticked (self);
}

static void
on_row_activated (TnPicker *self, GObject *row)
{
  pick (self, g_object_get_data (row, OPTION_KEY));
}

static void
on_enter (TnPicker *self)
{
  if (*gtk_editable_get_text (GTK_EDITABLE (self->search)) == '\0' || self->matches->len == 0) {
    gtk_menu_button_popdown (self->button);
    return;
  }
  g_autoptr (TnPicker) kept = g_object_ref (self);
  pick (kept, self->matches->pdata[0]);
  if (kept->rules->many && gtk_widget_get_mapped (GTK_WIDGET (kept)))
    gtk_editable_set_text (GTK_EDITABLE (kept->search), "");
}

static void
tick_matches (TnPicker *self, gboolean ticked)
{
  for (guint i = 0; i < self->matches->len; i++)
    if (self->matches->pdata[i] != &self->typed)
      set_ticked (self, self->matches->pdata[i], ticked);
  send_ticked (self);
}

static void
on_all (TnPicker *self)
{
  tick_matches (self, TRUE);
}

static void
on_none (TnPicker *self)
{
  tick_matches (self, FALSE);
}

/* Left to itself, GTK can give the focus to Select All, where typing is lost and Enter ticks everything. */
static void
on_shown (TnPicker *self)
{
  if (gtk_widget_get_visible (self->search))
    gtk_widget_grab_focus (self->search);
}

static void
build_popover (TnPicker *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/app/tenon/Tenon/inspector/picker.ui");
  GtkWidget *popover = GTK_WIDGET (gtk_builder_get_object (builder, "popover"));

  self->search = GTK_WIDGET (gtk_builder_get_object (builder, "search"));
  self->bulk = GTK_WIDGET (gtk_builder_get_object (builder, "bulk"));
  self->empty = GTK_WIDGET (gtk_builder_get_object (builder, "empty"));
  self->list = GTK_LIST_BOX (gtk_builder_get_object (builder, "list"));
  g_object_connect (self->search, "swapped-signal::changed", filter, self, "swapped-signal::activate",
                    on_enter, self, "swapped-signal::stop-search", gtk_menu_button_popdown, self->button,
                    NULL);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "all"), "clicked", G_CALLBACK (on_all), self);
  g_signal_connect_swapped (gtk_builder_get_object (builder, "none"), "clicked", G_CALLBACK (on_none), self);
  g_signal_connect_object (gtk_builder_get_object (builder, "down"), "value-changed",
                           G_CALLBACK (on_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (popover, "show", G_CALLBACK (on_shown), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  tn_set_style (popover, "many", self->rules->many);
  gtk_menu_button_set_popover (self->button, popover);
}

static void
on_opening (GtkMenuButton *button G_GNUC_UNUSED, gpointer data)
{
  TnPicker *self = data;

  if (self->list == NULL)
    build_popover (self);
  gtk_editable_set_text (GTK_EDITABLE (self->search), "");
  drop_rows (self);
  g_ptr_array_set_size (self->ticked, 0);
  g_ptr_array_set_size (self->entries, 0);
  g_hash_table_remove_all (self->by_value);
  g_string_chunk_clear (self->strings);

  self->rules->list (self->field, self);
  gtk_widget_set_visible (self->search, self->rules->open || self->entries->len >= SEARCH_FROM);
  gtk_widget_set_visible (self->bulk, self->rules->many && self->rules->open && self->entries->len > 1);
  filter (self);
}

static void
tn_picker_finalize (GObject *object)
{
  TnPicker *self = TN_PICKER (object);

  g_clear_pointer (&self->columns, tn_schema_unref);
  g_string_chunk_free (self->strings);
  g_hash_table_unref (self->by_value);
  g_ptr_array_unref (self->entries);
  g_ptr_array_unref (self->ticked);
  g_ptr_array_unref (self->matches);
  G_OBJECT_CLASS (tn_picker_parent_class)->finalize (object);
}

static gboolean
tn_picker_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (TN_PICKER (widget)->button));
}

static void
tn_picker_class_init (TnPickerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = tn_picker_finalize;
  GTK_WIDGET_CLASS (class)->grab_focus = tn_picker_grab_focus;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (class), "picker");
}

static void
tn_picker_init (TnPicker *self)
{
  self->strings = g_string_chunk_new (256);
  self->by_value = g_hash_table_new (g_str_hash, g_str_equal);
  self->entries = g_ptr_array_new_with_free_func (g_free);
  self->ticked = g_ptr_array_new ();
  self->matches = g_ptr_array_new ();

  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_widget_set_valign (GTK_WIDGET (self), GTK_ALIGN_CENTER);
  self->label = GTK_LABEL (tn_label_new ("", NULL));
  self->button = GTK_MENU_BUTTON (gtk_menu_button_new ());
  gtk_menu_button_set_create_popup_func (self->button, on_opening, self, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->button));
}

static TnPicker *
picker_new (TnField *field, const TnPickerRules *rules, const char *before, const char *after)
{
  TnPicker *self = g_object_new (TN_TYPE_PICKER, NULL);
  GtkBox *face = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 3, NULL);

  self->field = field;
  self->rules = rules;
  if (before != NULL)
    gtk_box_append (face, gtk_image_new_from_icon_name (before));
  gtk_box_append (face, GTK_WIDGET (self->label));
  if (after != NULL)
    gtk_box_append (face, gtk_image_new_from_icon_name (after));
  gtk_menu_button_set_child (self->button, GTK_WIDGET (face));
  /* The menu button centres its child in a box of its own. */
  gtk_widget_set_halign (gtk_widget_get_parent (GTK_WIDGET (face)), GTK_ALIGN_FILL);
  return self;
}

/* A menu button hands the focus to a button inside it, so that is the one to name. A tooltip further out
 * would show over the list as well. */
static void
set_name (TnPicker *self, const char *name, gboolean as_tooltip)
{
  tn_set_tooltip (gtk_widget_get_first_child (GTK_WIDGET (self->button)), as_tooltip ? name : NULL);
  tn_set_accessible_name (GTK_WIDGET (self->button), name);
  tn_set_accessible_name (gtk_widget_get_first_child (GTK_WIDGET (self->button)), name);
}

TnPicker *
tn_picker_new (TnField *field, const TnPickerRules *rules)
{
  /* Between two columns on a line, a choice is a sign such as "=", and an arrow would crowd it. */
  const gboolean is_sign =
    field->compact && field->setting->kind == TN_SETTING_CHOICE && field->parent->kind == &tn_record_field;
  TnPicker *self = picker_new (field, rules, NULL, is_sign ? NULL : "pan-down-symbolic");

  g_object_set (self->label, "hexpand", TRUE, "xalign", is_sign ? 0.5 : 0.0, "ellipsize",
                is_sign ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END, NULL);
  gtk_menu_button_set_has_frame (self->button, field->compact && !is_sign);
  gtk_widget_set_halign (GTK_WIDGET (self), field->compact ? GTK_ALIGN_FILL : GTK_ALIGN_END);
  tn_set_style (GTK_WIDGET (self), "sign", is_sign);
  return self;
}

TnPicker *
tn_picker_new_action (TnField *field, const TnPickerRules *rules, const char *icon, const char *label,
                      const char *name)
{
  TnPicker *self = picker_new (field, rules, icon, NULL);

  g_object_set (self->label, "label", label != NULL ? label : "", "visible", label != NULL, NULL);
  gtk_menu_button_set_has_frame (self->button, FALSE);

  gtk_widget_add_css_class (GTK_WIDGET (self), "action");
  set_name (self, name, label == NULL);
  return self;
}

void
tn_picker_set_text (TnPicker *self, const char *text, gboolean is_placeholder)
{
  g_autofree char *name = g_strdup_printf ("%s: %s", tn_field_label (self->field), text);

  gtk_label_set_text (self->label, text);

  tn_set_style (GTK_WIDGET (self), "unset", is_placeholder);
  set_name (self, name, TRUE);
}
