/* The Review tab, for a block that has a TnReviewer. It follows the document by itself, because a node that
 * stops until its pairs are reviewed has no table to be shown. */
#include "base/phrase.h"
#include "preview/page.h"
#include "preview/review-reasons.h"
#include "preview/review-row.h"
#include "preview/review-session.h"
#include "preview/score-chart.h"
#include "widgets/long-list.h"
#include "widgets/parts.h"

#define TN_TYPE_REVIEW_TAB (tn_review_tab_get_type ())
G_DECLARE_FINAL_TYPE (TnReviewTab, tn_review_tab, TN, REVIEW_TAB, AdwBin)

enum { SCORES_WIDTH = 200 };

typedef enum { TICK, ACCEPT, REJECT, BY_HAND, NO_PARTNER, FORGET, WHY, N_COMMANDS } Command;

/* A kind of review that has no words for a command lacks it. */
static const struct {
  const char *action, *key;
  struct {
    const char *label, *help;
  } words[TN_N_REVIEW_KINDS];
} commands[] = {
  [TICK] = { "review.tick",
             "space",
             { [TN_REVIEW_OF_SPELLINGS] = { N_ ("Tick"),
                                            N_ ("Change this spelling, or take the tick away") } } },
  [ACCEPT] = { "review.accept",
               "a",
               { { N_ ("Accept"), N_ ("These two rows are a pair") },
                 { N_ ("Join"), N_ ("These two rows belong in one group") } } },
  [REJECT] = { "review.reject",
               "r",
               { { N_ ("Reject"), N_ ("They are not; bring up the next candidate") },
                 { N_ ("Split"), N_ ("These two rows belong in different groups") },
                 { N_ ("Leave"), N_ ("Leave this spelling as it is") } } },
  [BY_HAND] = { "review.by-hand",
                "h",
                { { N_ ("By Hand…"), N_ ("Search the right table for the partner") },
                  { N_ ("Join With…"), N_ ("Search for a duplicate of the first row") },
                  { N_ ("Change To…"), N_ ("Choose another spelling for this one") } } },
  [NO_PARTNER] = { "review.no-partner",
                   "n",
                   { { N_ ("No Partner"), N_ ("The left row has no partner") },
                     { N_ ("Keep Alone"), N_ ("The first row has no duplicate") } } },
  [FORGET] = { "review.forget",
               "f",
               { { N_ ("Forget"), N_ ("Forget what was decided about the left row") },
                 { N_ ("Forget"), N_ ("Forget what was decided about the first row") },
                 { N_ ("Forget"), N_ ("Forget what was decided about this spelling") } } },
  [WHY] = { "review.why",
            "w",
            { { N_ ("Why"), N_ ("Show or hide the reasons") },
              { N_ ("Why"), N_ ("Show or hide the reasons") } } },
};

struct _TnReviewTab {
  AdwBin parent_instance;
  TnReviewSession session;
  GtkStack *stack;
  GtkWidget *content, *notice, *scores, *heads, *reasons;
  GtkLabel *progress;
  TnScoreChart *chart;
  TnLongList *list;
  TnPartnerChooser *chooser;
  GtkWidget *buttons[N_COMMANDS];
  gboolean is_showing, hides_reasons;
  gboolean wants_focus; /* as soon as there is a list */
};

G_DEFINE_FINAL_TYPE (TnReviewTab, tn_review_tab, ADW_TYPE_BIN)

static TnScore
shown_threshold (TnReviewTab *self)
{
  const TnReview *review = self->session.review;

  return review != NULL && review->histogram == NULL ? review->threshold
                                                     : tn_score_chart_get_threshold (self->chart);
}

static char *
fill_row (GtkWidget *row, guint position, GtkWidget *owner)
{
  TnReviewTab *self = TN_REVIEW_TAB (owner);

  return tn_review_row_show (row, self->session.review,
                             &g_array_index (self->session.items, TnReviewItem, position),
                             shown_threshold (self));
}

static void
name_commands (TnReviewTab *self)
{
  const TnReviewer *reviewer = self->session.reviewer;

  for (Command command = 0; reviewer != NULL && command < N_COMMANDS; command++) {
    GtkWidget *button = self->buttons[command];
    const char *label = commands[command].words[reviewer->kind].label,
               *help = commands[command].words[reviewer->kind].help;
    GtkLabel *face = GTK_LABEL (gtk_widget_get_first_child (gtk_button_get_child (GTK_BUTTON (button))));

    gtk_widget_set_visible (button, label != NULL && (reviewer->explain != NULL || command == BY_HAND));
    if (label == NULL || g_strcmp0 (gtk_widget_get_tooltip_text (button), _ (help)) == 0)
      continue;
    gtk_label_set_text (face, _ (label));
    tn_set_tooltip (button, _ (help));
    tn_set_accessible_name (button, _ (label));
  }
}

static void
follow_cursor (TnReviewTab *self)
{
  const TnReviewItem *item = tn_review_session_item (&self->session);
  const gboolean shows_reasons =
    item != NULL && gtk_widget_get_visible (self->buttons[WHY]) && !self->hides_reasons;

  for (Command command = 0; command < N_COMMANDS; command++)
    gtk_widget_action_set_enabled (
      GTK_WIDGET (self), commands[command].action,
      item != NULL && gtk_widget_get_visible (self->buttons[command]) &&
        (self->session.reviewer->explain != NULL || item->section != TN_REVIEW_DECIDED) &&
        (command > REJECT || item->right_row != TN_NO_ROW));
  gtk_widget_set_visible (self->reasons, shows_reasons);
  tn_review_reasons_show (self->reasons, self->session.review, shows_reasons ? item : NULL);
}

static const char *
notice_of (const TnReviewSession *session)
{
  static const char *const without_items[] = { N_ ("No left row is waiting for a partner."),
                                               N_ ("No two rows look like duplicates."),
                                               N_ ("This column has no spellings.") };

  return session->review != NULL    ? _ (without_items[session->reviewer->kind])
         : session->problem != NULL ? session->problem
                                    : _ ("Looking for pairs…");
}

static void
show_items (TnReviewTab *self)
{
  const GArray *items = self->session.items;
  const TnScore threshold = shown_threshold (self);
  guint counts[TN_REVIEW_DECIDED + 1] = { 0 };

  for (guint i = 0; items != NULL && i < items->len; i++)
    counts[tn_review_section_at (&g_array_index (items, TnReviewItem, i), threshold)]++;
  g_autofree char *progress =
    g_strdup_printf (_ ("Doubtful: %s\nOther matches: %s\nNear misses: %s\nDecided: %s"),
                     tn_count (counts[TN_REVIEW_DOUBTFUL]).text, tn_count (counts[TN_REVIEW_AUTOMATIC]).text,
                     tn_count (counts[TN_REVIEW_NEAR_MISS]).text, tn_count (counts[TN_REVIEW_DECIDED]).text);
  gtk_label_set_text (self->progress, progress);
  tn_long_list_refill (self->list, items != NULL ? items->len : 0);
}

static void
on_session_changed (GtkWidget *owner)
{
  TnReviewTab *self = TN_REVIEW_TAB (owner);
  TnReviewSession *session = &self->session;
  const TnReview *review = session->review;
  const gboolean has_scores = review != NULL && review->histogram != NULL;
  const gboolean has_items = review != NULL && review->n_items > 0;

  self->is_showing = TRUE;
  tn_partner_chooser_follow (self->chooser);
  tn_score_chart_show (self->chart, has_scores ? review : NULL,
                       has_scores && tn_review_session_owns_threshold (session));
  gtk_widget_set_visible (self->scores, has_scores);
  show_items (self);
  if (has_items) {
    session->cursor = MIN (session->cursor, session->items->len - 1);
    tn_review_row_show_heads (self->heads, review);
    if (session->cursor != tn_long_list_get_cursor (self->list))
      tn_long_list_move_cursor (self->list, session->cursor);
  }
  gtk_label_set_text (GTK_LABEL (self->notice), notice_of (session));
  gtk_stack_set_visible_child (self->stack, has_items ? self->content : self->notice);
  name_commands (self);
  follow_cursor (self);
  if (self->wants_focus && has_items && gtk_widget_get_mapped (owner))
    gtk_widget_grab_focus (GTK_WIDGET (self->list));
  self->wants_focus = FALSE;
  self->is_showing = FALSE;
}

static void
on_moved (TnReviewTab *self)
{
  if (self->is_showing)
    return;
  self->session.cursor = tn_long_list_get_cursor (self->list);
  follow_cursor (self);
}

static void
on_threshold_settled (TnReviewTab *self)
{
  tn_review_session_set_threshold (
    &self->session, (guint) (tn_score_chart_get_threshold (self->chart) / TN_REVIEW_BIN_WIDTH));
}

static void
choose_by_hand (TnReviewTab *self)
{
  graphene_rect_t at;

  if (!gtk_widget_get_sensitive (self->buttons[BY_HAND]) ||
      !gtk_widget_compute_bounds (self->buttons[BY_HAND], GTK_WIDGET (self), &at))
    return;
  gtk_popover_set_pointing_to (
    GTK_POPOVER (self->chooser),
    &(GdkRectangle){ (int) at.origin.x, (int) at.origin.y, (int) at.size.width, (int) at.size.height });
  gtk_popover_popup (GTK_POPOVER (self->chooser));
}

static void
on_command (GtkWidget *widget, const char *action, GVariant *parameter G_GNUC_UNUSED)
{
  TnReviewTab *self = TN_REVIEW_TAB (widget);
  const TnReviewItem *item = tn_review_session_item (&self->session);
  const TnFuzzyPartner shown = { item->score, .row = item->right_row };
  Command command = 0;

  gtk_widget_grab_focus (GTK_WIDGET (self->list));
  while (!g_str_equal (action, commands[command].action))
    command++;
  switch (command != TICK ? command : item->section == TN_REVIEW_DECIDED ? FORGET : ACCEPT) {
  case ACCEPT:
  case REJECT:
    tn_review_session_decide (&self->session, shown,
                              command == REJECT ? TN_VERDICT_REJECTED : TN_VERDICT_ACCEPTED);
    break;
  case NO_PARTNER:
    tn_review_session_decide (&self->session, (TnFuzzyPartner){ .row = TN_NO_ROW }, TN_VERDICT_REJECTED);
    break;
  case FORGET:
    tn_review_session_forget (&self->session);
    break;
  case WHY:
    self->hides_reasons = !self->hides_reasons;
    follow_cursor (self);
    break;
  default:
    choose_by_hand (self);
  }
}

static void
follow (TnReviewTab *self)
{
  tn_review_session_follow (&self->session);
}

static gboolean
tn_review_tab_grab_focus (GtkWidget *widget)
{
  TnReviewTab *self = TN_REVIEW_TAB (widget);

  self->wants_focus = !gtk_widget_grab_focus (GTK_WIDGET (self->list));
  return !self->wants_focus;
}

static void
tn_review_tab_dispose (GObject *object)
{
  TnReviewTab *self = TN_REVIEW_TAB (object);

  if (self->chooser != NULL) {
    g_signal_handlers_disconnect_by_data (self->session.document, self);
    tn_review_session_clear (&self->session);
    on_session_changed (GTK_WIDGET (self));
    gtk_widget_unparent (GTK_WIDGET (g_steal_pointer (&self->chooser)));
  }
  G_OBJECT_CLASS (tn_review_tab_parent_class)->dispose (object);
}

static void
tn_review_tab_class_init (TnReviewTabClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = tn_review_tab_dispose;
  widget_class->grab_focus = tn_review_tab_grab_focus;
  gtk_widget_class_set_css_name (widget_class, "review");
  for (Command command = 0; command < N_COMMANDS; command++)
    gtk_widget_class_install_action (widget_class, commands[command].action, NULL, on_command);
}

static GtkWidget *
command_button_new (Command command)
{
  GtkBox *face = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 6, NULL);
  g_autofree char *key = gtk_accelerator_get_label (gdk_keyval_from_name (commands[command].key), 0);
  GtkWidget *button =
    g_object_new (GTK_TYPE_BUTTON, "child", face, "action-name", commands[command].action, NULL);

  gtk_box_append (face, tn_label_new ("", NULL));
  gtk_box_append (face, tn_label_new (key, "key"));
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_KEY_SHORTCUTS, key, -1);
  return button;
}

static GtkWidget *
pairs_new (TnReviewTab *self)
{
  static const TnRowMaker maker = { tn_review_row_new, fill_row, .activates_on_click = FALSE };
  GtkBox *pairs = tn_box_new (GTK_ORIENTATION_VERTICAL, 0, NULL);
  GtkBox *verdicts = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 4, "verdicts");
  GtkEventController *keys = gtk_shortcut_controller_new ();

  self->heads = tn_review_row_new ();
  self->list = tn_long_list_new (_ ("Pairs to review"), &maker, GTK_WIDGET (self));
  gtk_widget_add_css_class (self->heads, "heads");
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "pairs");
  for (Command command = 0; command < N_COMMANDS; command++) {
    gtk_box_append (verdicts, self->buttons[command] = command_button_new (command));
    gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (commands[command].key),
                        gtk_named_action_new (commands[command].action)));
  }
  /* The rows would take the space bar. */
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (self->list), keys);
  g_object_connect (self->list, "swapped-signal::moved", on_moved, self, "swapped-signal::activated",
                    choose_by_hand, self, NULL);

  self->chooser = tn_partner_chooser_new (&self->session);
  gtk_popover_set_position (GTK_POPOVER (self->chooser), GTK_POS_TOP);
  g_object_set (self->chooser, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
  /* Newer GTK gives the focus to a popover's parent when it closes, and the tab passes it to the list. */
  gtk_widget_set_parent (GTK_WIDGET (self->chooser), GTK_WIDGET (self));
  g_signal_connect_swapped (self->chooser, "closed", G_CALLBACK (gtk_widget_grab_focus), self->list);

  gtk_widget_set_hexpand (GTK_WIDGET (pairs), TRUE);
  gtk_box_append (pairs, self->heads);
  gtk_box_append (pairs, GTK_WIDGET (self->list));
  gtk_box_append (pairs, self->reasons = tn_review_reasons_new ());
  gtk_box_append (pairs, GTK_WIDGET (verdicts));
  return GTK_WIDGET (pairs);
}

static GtkWidget *
scores_new (TnReviewTab *self)
{
  GtkBox *scores = tn_box_new (GTK_ORIENTATION_VERTICAL, 6, "scores");

  self->chart = tn_score_chart_new ();
  self->progress = GTK_LABEL (tn_paragraph_new ("", "dim-label caption numeric"));
  gtk_widget_set_size_request (GTK_WIDGET (self->chart), SCORES_WIDTH, -1);
  gtk_box_append (scores, GTK_WIDGET (self->chart));
  gtk_box_append (scores, GTK_WIDGET (self->progress));
  g_object_connect (self->chart, "swapped-signal::moved", show_items, self, "swapped-signal::settled",
                    on_threshold_settled, self, NULL);
  return GTK_WIDGET (scores);
}

static void
tn_review_tab_init (TnReviewTab *self)
{
  GtkBox *both = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 0, NULL);

  gtk_box_append (both, self->scores = scores_new (self));
  gtk_box_append (both, pairs_new (self));
  self->content = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", both, NULL);
  self->notice = tn_paragraph_new ("", "dim-label notice");
  gtk_label_set_xalign (GTK_LABEL (self->notice), 0.5F);
  self->stack = GTK_STACK (gtk_stack_new ());
  gtk_stack_add_child (self->stack, self->notice);
  gtk_stack_add_child (self->stack, self->content);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->stack));
  g_signal_connect_after (self, "map", G_CALLBACK (follow), NULL);
}

static GtkWidget *
create (TnDocument *document)
{
  TnReviewTab *self = g_object_new (TN_TYPE_REVIEW_TAB, NULL);

  self->session = (TnReviewSession){ document, GTK_WIDGET (self), .changed = on_session_changed };
  g_object_connect (document, "swapped-signal::changed", follow, self, "swapped-signal::selection-changed",
                    follow, self, "swapped-signal::outcome-changed", follow, self, NULL);
  return GTK_WIDGET (self);
}

static gboolean
suits (const TnBlock *block)
{
  return block->reviewer != NULL;
}

const TnPage tn_review_page = { "review", N_ ("Review"), suits, .create = create };
