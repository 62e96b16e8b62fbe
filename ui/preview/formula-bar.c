#include "drafting/draft.h"
#include "inspector/completion.h"
#include "model/background-task.h"
#include "preview/grid-actions.h"
#include "settings/parameters.h"
#include "widgets/parts.h"

#define NAME_CHARACTERS 12
#define MARGIN 5
#define MOST_LINES 4

struct _TnFormulaBar {
  GtkBox parent_instance;
  TnCellGrid *grid;
  TnSubject *subject; /* while it is open */
  guint place;        /* of the draft */
  GArray *examples;   /* of TnTypedExample; they give the formula until that is typed in */
  gboolean is_writing, has_draft, accepts_soon;
  char *rewrite; /* on offer, or NULL */
  GCancellable *drafting;

  /* Made when it first opens. */
  GtkEditable *name;
  GtkTextView *formula;
  GtkSourceCompletionProvider *completion;
  GtkLabel *status;
  GtkWidget *rewrite_button;
};

G_DEFINE_FINAL_TYPE (TnFormulaBar, tn_formula_bar, GTK_TYPE_BOX)

static guint drafted_signal;

typedef struct {
  TnFormulaBar *bar;
  TnSubject *subject;
  guint place;
  char *name;
  char *typed,
    *formula; /* the second with its parameters filled in; both NULL to find one from the examples */
  GArray *examples;

  TnTable *table;
  char *rewrite;
  TnLog log;
} DraftingTask;

static void
clear_example (gpointer example)
{
  g_free (((TnTypedExample *) example)->wanted);
}

static GArray *
examples_new (const GArray *from)
{
  GArray *examples = g_array_new (FALSE, FALSE, sizeof (TnTypedExample));

  g_array_set_clear_func (examples, clear_example);
  for (guint i = 0; from != NULL && i < from->len; i++) {
    const TnTypedExample *example = &g_array_index (from, TnTypedExample, i);
    g_array_append_vals (examples, &(TnTypedExample){ example->row, g_strdup (example->wanted) }, 1);
  }
  return examples;
}

static void
draft (gpointer data, TnWorkers *workers)
{
  DraftingTask *task = data;
  const TnTable *table = task->subject->table;

  if (task->examples->len > 0)
    task->formula = tn_formula_from_examples (table, g_array_index (task->subject->columns, guint, 0),
                                              task->examples, workers);
  task->table = tn_draft_table (table, &(TnDraft){ task->name, task->place, task->formula, task->examples },
                                workers, &task->log);
  if (task->table == NULL && task->typed != NULL)
    task->rewrite = tn_formula_rewrite (task->typed, table->schema);
}

static void
write_formula (TnFormulaBar *self, const char *formula)
{
  GtkSourceCompletion *completion = gtk_source_view_get_completion (GTK_SOURCE_VIEW (self->formula));

  self->is_writing = TRUE;
  gtk_source_completion_block_interactive (completion);
  gtk_text_buffer_set_text (gtk_text_view_get_buffer (self->formula), formula, -1);
  gtk_source_completion_unblock_interactive (completion);
  self->is_writing = FALSE;
}

static void
fit_to_formula (TnFormulaBar *self)
{
  GtkTextIter end;
  GdkRectangle last;

  gtk_text_buffer_get_end_iter (gtk_text_view_get_buffer (self->formula), &end);
  gtk_text_view_get_iter_location (self->formula, &end, &last);
  gtk_scrolled_window_set_min_content_height (
    GTK_SCROLLED_WINDOW (gtk_widget_get_parent (GTK_WIDGET (self->formula))),
    MIN (last.y + last.height, MOST_LINES * last.height) + 2 * MARGIN);
}

static void
say (TnFormulaBar *self, const char *text, gboolean is_problem)
{
  gtk_label_set_text (self->status, text);
  tn_set_tooltip (GTK_WIDGET (self->status), is_problem ? text : NULL);
  tn_set_style (GTK_WIDGET (self->status), "error", is_problem);
  tn_set_style (GTK_WIDGET (self->status), "dim-label", !is_problem);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->formula), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text,
                                  -1);
}

static void
report (TnFormulaBar *self, const DraftingTask *task)
{
  const gboolean replaces = tn_schema_find_exact (task->subject->table->schema, task->name) != TN_NO_COLUMN;

  if (task->rewrite != NULL) {
    g_autofree char *text = g_strdup_printf (_ ("In Tenon that is:  %s"), task->rewrite);
    say (self, text, FALSE);
  } else if (task->table == NULL) {
    g_autofree char *words = tn_error_words (task->subject->document, &task->log, _ ("Not enough memory"));
    say (self, words, TRUE);
  } else if (task->formula == NULL && task->examples->len > 0) {
    say (self, _ ("No formula gives all of these examples. Check them, or empty one to take it back."), TRUE);
  } else if (task->formula == NULL) {
    say (self, _ ("Type a formula, or type the values that you want in two or three rows of the new column."),
         FALSE);
  } else if (task->examples->len > 0) {
    say (self, _ ("Type over any value that is wrong. Ctrl+Enter adds the column."), FALSE);
  } else {
    say (self, replaces ? _ ("Enter replaces the column of this name.") : _ ("Enter adds the column."),
         FALSE);
  }
}

static void
accept (TnFormulaBar *self)
{
  self->accepts_soon = self->drafting != NULL;
  if (self->accepts_soon || self->subject == NULL || !self->has_draft)
    return;

  g_autoptr (TnSubject) subject = tn_subject_ref (self->subject);
  g_autofree char *typed = tn_code_view_get_text (self->formula);
  g_autofree char *name = g_strdup (gtk_editable_get_text (self->name));
  g_autofree char *formula = g_strstrip (g_strdup (tn_formula_body (typed)));
  TnAct act = tn_subject_act (subject);

  act.name = name;
  act.text = formula;
  tn_formula_bar_close (self);
  tn_act_perform (subject->document, tn_subject_plug (subject), tn_offer_asking (TN_ASKS_FORMULA, NULL),
                  &act);
}

static void
show_draft (gpointer data)
{
  DraftingTask *task = data;
  TnFormulaBar *self = task->bar;

  if (task->examples->len > 0) {
    g_autofree char *escaped = tn_parameters_escape (task->formula != NULL ? task->formula : "");
    write_formula (self, escaped);
  }
  fit_to_formula (self);
  report (self, task);
  g_free (self->rewrite);
  self->rewrite = g_steal_pointer (&task->rewrite);
  gtk_widget_set_visible (self->rewrite_button, self->rewrite != NULL);
  self->has_draft = task->table != NULL && task->formula != NULL;
  if (task->table != NULL) {
    g_signal_emit (self, drafted_signal, 0, task->table);
    tn_cell_grid_set_draft (self->grid, tn_schema_find_exact (task->table->schema, task->name));
  }
  if (self->accepts_soon)
    accept (self);
}

static void
free_task (gpointer data)
{
  DraftingTask *task = data;

  tn_subject_unref (task->subject);
  g_free (task->name);
  g_free (task->typed);
  g_free (task->formula);
  g_array_unref (task->examples);
  tn_table_unref (task->table);
  g_free (task->rewrite);
  tn_log_clear (&task->log);
  g_free (task);
}

/* NULL after saying why not. */
static char *
fill_parameters (TnFormulaBar *self, const char *formula)
{
  g_autoptr (json_object) parameters =
    tn_json_object (tn_document_get_pipeline (self->subject->document)->parameters);
  g_autofree char *problem = NULL;
  char *filled = tn_parameters_fill_expression (parameters, formula, &problem);

  if (filled == NULL) {
    g_autofree char *words = tn_phrase_spell (problem, NULL),
                    *text = g_strdup_printf (_ ("The formula %s"), words);
    say (self, text, TRUE);
  }
  return filled;
}

static void
begin_draft (TnFormulaBar *self)
{
  static const TnBackgroundTaskSteps steps = { draft, show_draft, free_task };
  if (self->subject == NULL || self->is_writing)
    return;

  g_autofree char *typed = tn_code_view_get_text (self->formula);
  const char *name = gtk_editable_get_text (self->name), *body = tn_formula_body (typed);
  const gboolean has_formula = self->examples->len == 0 && body[strspn (body, " \t\n")] != '\0';
  g_autofree char *formula = has_formula ? fill_parameters (self, body) : NULL;

  tn_background_task_cancel (&self->drafting);
  self->has_draft = self->accepts_soon = FALSE;
  if (*name == '\0')
    say (self, _ ("Give the column a name."), TRUE);
  else if (!has_formula || formula != NULL)
    tn_background_task_start (&self->drafting, &steps,
                              tn_boxed (DraftingTask, self, tn_subject_ref (self->subject), self->place,
                                        g_strdup (name), has_formula ? g_steal_pointer (&typed) : NULL,
                                        g_steal_pointer (&formula),
                                        .examples = examples_new (self->examples)));
}

static void
on_typed (TnFormulaBar *self)
{
  if (!self->is_writing)
    g_array_set_size (self->examples, 0);
  begin_draft (self);
}

void
tn_formula_bar_give_example (TnFormulaBar *self, guint32 row, const char *value)
{
  for (guint i = self->examples->len; i-- > 0;)
    if (g_array_index (self->examples, TnTypedExample, i).row == row)
      g_array_remove_index (self->examples, i);
  if (*value != '\0')
    g_array_append_vals (self->examples, &(TnTypedExample){ row, g_strdup (value) }, 1);
  else
    write_formula (self, "");
  begin_draft (self);
}

static void
take_rewrite (TnFormulaBar *self)
{
  write_formula (self, self->rewrite);
  gtk_widget_grab_focus (GTK_WIDGET (self->formula));
  begin_draft (self);
}

static void
go_on (TnFormulaBar *self)
{
  if (self->rewrite != NULL && self->drafting == NULL)
    take_rewrite (self);
  else
    accept (self);
}

static gboolean
go_on_later (gpointer self)
{
  go_on (self);
  return G_SOURCE_REMOVE;
}

/* Enter is taken where it would begin a line, so that the list of completions has its turn first. */
static void
on_insert (TnFormulaBar *self, G_GNUC_UNUSED GtkTextIter *at, const char *text, int length,
           GtkTextBuffer *buffer)
{
  if (length != 1 || *text != '\n')
    return;
  g_signal_stop_emission_by_name (buffer, "insert-text");
  g_idle_add_full (G_PRIORITY_HIGH, go_on_later, g_object_ref (self), g_object_unref);
}

static gboolean
on_key (TnFormulaBar *self, guint key, guint code G_GNUC_UNUSED, GdkModifierType keys)
{
  const gboolean confirms =
    (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && (keys & GDK_CONTROL_MASK) != 0;

  if (self->subject == NULL || (key != GDK_KEY_Escape && !confirms))
    return GDK_EVENT_PROPAGATE;
  (confirms ? go_on : tn_formula_bar_close) (self);
  return GDK_EVENT_STOP;
}

static void
build (TnFormulaBar *self)
{
  GtkBox *line = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 6, NULL),
         *foot = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 6, NULL);
  GtkWidget *cancel = tn_icon_button_new ("window-close-symbolic", _ ("Cancel"));
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->name =
    g_object_new (GTK_TYPE_ENTRY, "width-chars", NAME_CHARACTERS, "max-width-chars", NAME_CHARACTERS, NULL);
  tn_name_widget (GTK_WIDGET (self->name), _ ("Name of the column"));
  g_object_connect (self->name, "swapped-signal::changed", begin_draft, self, "swapped-signal::activate",
                    accept, self, NULL);
  self->formula = tn_code_view_new ("sql", _ ("Formula"));
  g_object_set (self->formula, "top-margin", MARGIN, "bottom-margin", MARGIN, "auto-indent", FALSE, NULL);
  g_signal_connect_object (gtk_text_view_get_buffer (self->formula), "insert-text", G_CALLBACK (on_insert),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_text_view_get_buffer (self->formula), "changed", G_CALLBACK (on_typed), self,
                           G_CONNECT_SWAPPED);
  self->completion = tn_completion_new (NULL);
  gtk_source_completion_add_provider (gtk_source_view_get_completion (GTK_SOURCE_VIEW (self->formula)),
                                      self->completion);
  g_object_set (gtk_source_view_get_completion (GTK_SOURCE_VIEW (self->formula)), "show-icons", FALSE,
                "page-size", 6, NULL);
  self->status = GTK_LABEL (tn_label_new ("", "caption"));
  self->rewrite_button = tn_add_answer (foot, _ ("Rewrite"), G_CALLBACK (take_rewrite), self);
  g_signal_connect_swapped (cancel, "clicked", G_CALLBACK (tn_formula_bar_close), self);

  gtk_box_append (line, GTK_WIDGET (self->name));
  gtk_box_append (line, gtk_label_new ("="));
  gtk_box_append (line, g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->formula, "hexpand", TRUE,
                                      "overflow", GTK_OVERFLOW_HIDDEN, "hscrollbar-policy",
                                      GTK_POLICY_EXTERNAL, "vscrollbar-policy", GTK_POLICY_EXTERNAL, NULL));
  gtk_widget_add_css_class (tn_add_answer (line, _ ("Add Column"), G_CALLBACK (accept), self),
                            "suggested-action");
  gtk_box_append (line, cancel);
  gtk_box_append (foot, GTK_WIDGET (self->status));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (line));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (foot));
  g_signal_connect_object (keys, "key-pressed", G_CALLBACK (on_key), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (gtk_widget_get_parent (GTK_WIDGET (self)), keys);
}

void
tn_formula_bar_open (TnFormulaBar *self, TnSubject *subject, gboolean from_examples)
{
  const guint32 place = tn_cell_grid_get_cursor (self->grid).place;
  g_autofree char *name = tn_schema_free_name (subject->table->schema, _ ("new column"));

  if (self->name == NULL)
    build (self);
  gtk_editable_set_text (self->name, name);
  write_formula (self, "");
  tn_completion_set_columns (self->completion, subject->table->schema);
  gtk_widget_set_visible (self->rewrite_button, FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);

  /* Examples are typed beside what they are made from. */
  self->subject = tn_subject_ref (subject);
  self->place = from_examples ? g_array_index (subject->columns, guint, subject->columns->len - 1) + 1
                              : subject->table->schema->n_columns;
  DraftingTask *blank = tn_boxed (DraftingTask, self, tn_subject_ref (subject), self->place, g_strdup (name),
                                  .examples = examples_new (NULL));
  g_autoptr (TnWorkers) workers = tn_workers_new (1, NULL);
  draft (blank, workers);
  show_draft (blank);
  free_task (blank);
  tn_cell_grid_move_cursor (self->grid, (TnCellSpot){ place, self->place }, FALSE);
  gtk_widget_grab_focus (from_examples ? GTK_WIDGET (self->grid) : GTK_WIDGET (self->formula));
}

static void
forget (TnFormulaBar *self)
{
  tn_background_task_cancel (&self->drafting);
  tn_clear_later (&self->subject, tn_subject_unref);
  g_clear_pointer (&self->rewrite, g_free);
  g_array_set_size (self->examples, 0);
  self->accepts_soon = FALSE;
}

void
tn_formula_bar_close (TnFormulaBar *self)
{
  if (self->subject == NULL)
    return;
  forget (self);
  if (tn_has_focus_within (GTK_WIDGET (self)))
    gtk_widget_grab_focus (GTK_WIDGET (self->grid));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
  tn_cell_grid_set_draft (self->grid, TN_NO_COLUMN);
  g_signal_emit (self, drafted_signal, 0, NULL);
}

static gboolean
tn_formula_bar_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (TN_FORMULA_BAR (widget)->formula));
}

static void
tn_formula_bar_dispose (GObject *object)
{
  forget (TN_FORMULA_BAR (object));
  g_clear_object (&TN_FORMULA_BAR (object)->completion);
  G_OBJECT_CLASS (tn_formula_bar_parent_class)->dispose (object);
}

static void
tn_formula_bar_finalize (GObject *object)
{
  g_array_unref (TN_FORMULA_BAR (object)->examples);
  G_OBJECT_CLASS (tn_formula_bar_parent_class)->finalize (object);
}

static void
tn_formula_bar_class_init (TnFormulaBarClass *class)
{
  G_OBJECT_CLASS (class)->dispose = tn_formula_bar_dispose;
  G_OBJECT_CLASS (class)->finalize = tn_formula_bar_finalize;
  GTK_WIDGET_CLASS (class)->grab_focus = tn_formula_bar_grab_focus;
  drafted_signal = g_signal_new ("drafted", TN_TYPE_FORMULA_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (class), "formulabar");
}

static void
tn_formula_bar_init (TnFormulaBar *self)
{
  self->examples = examples_new (NULL);
}

TnFormulaBar *
tn_formula_bar_new (TnCellGrid *grid)
{
  TnFormulaBar *self = g_object_new (TN_TYPE_FORMULA_BAR, "visible", FALSE, "orientation",
                                     GTK_ORIENTATION_VERTICAL, "spacing", 3, NULL);

  self->grid = grid;
  return self;
}
