#include "preview/review-row.h"

#include "base/phrase.h"
#include "inspector/parts.h"
#include "preview/row-text.h"

enum { STANDING_CHARS = 12, SCORE_CHARS = 5, MOST_LETTERS = 96, DIM = 0x9800 };

typedef struct {
  GtkLabel *standing, *sides[2], *score;
} Labels;

/* A row's text, whose first bytes are what was compared. */
typedef struct {
  char *text;
  gsize key_length;
  PangoAttrList *styles;
} Line;

static Labels
labels_of (GtkWidget *row)
{
  GtkWidget *standing = gtk_widget_get_first_child (row), *sides = gtk_widget_get_last_child (row);

  return (Labels){ GTK_LABEL (standing),
                   { GTK_LABEL (gtk_widget_get_first_child (sides)),
                     GTK_LABEL (gtk_widget_get_last_child (sides)) },
                   GTK_LABEL (gtk_widget_get_next_sibling (standing)) };
}

GtkWidget *
tn_review_row_new (void)
{
  GtkBox *row = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 10, NULL);
  GtkBox *sides = g_object_new (GTK_TYPE_BOX, "spacing", 14, "homogeneous", TRUE, "hexpand", TRUE, NULL);
  GtkWidget *standing = tn_label_new ("", "standing"), *score = tn_label_new ("", "numeric");

  g_object_set (standing, "xalign", 0.5, "valign", GTK_ALIGN_CENTER, "width-chars", STANDING_CHARS,
                "max-width-chars", STANDING_CHARS, NULL);
  g_object_set (score, "width-chars", SCORE_CHARS, "max-width-chars", SCORE_CHARS, NULL);
  gtk_box_append (sides, tn_label_new ("", NULL));
  gtk_box_append (sides, tn_label_new ("", NULL));
  gtk_box_append (row, standing);
  gtk_box_append (row, score);
  gtk_box_append (row, GTK_WIDGET (sides));
  return GTK_WIDGET (row);
}

static void
add_style (Line *line, PangoAttribute *style, gsize start, gsize end)
{
  style->start_index = (guint) start;
  style->end_index = (guint) end;
  pango_attr_list_change (line->styles, style);
}

static Line
line_of (const TnReview *review, guint side, guint32 row)
{
  Line line = { .styles = pango_attr_list_new () };

  line.text = row != TN_NO_ROW ? tn_row_text (review->tables[side], row, review->columns[side],
                                              review->n_columns[side], &line.key_length)
                               : g_strdup ("");
  add_style (&line, pango_attr_foreground_alpha_new (DIM), line.key_length, strlen (line.text));
  return line;
}

static void
mark_letter (Line *line, glong index)
{
  const char *letter = g_utf8_offset_to_pointer (line->text, index);
  const gsize start = (gsize) (letter - line->text), end = (gsize) (g_utf8_next_char (letter) - line->text);

  add_style (line, pango_attr_background_new (0xF500, 0xC200, 0x1100), start, end);
  add_style (line, pango_attr_background_alpha_new (0x6000), start, end);
}

/* Marks what lies outside the keys' longest common subsequence, unless that is most of them. */
static void
mark_differences (Line *a, Line *b)
{
  glong n_a, n_b, i = 0, k = 0;
  g_autofree gunichar *x = g_utf8_to_ucs4_fast (a->text, (glong) a->key_length, &n_a);
  g_autofree gunichar *y = g_utf8_to_ucs4_fast (b->text, (glong) b->key_length, &n_b);
  guint8 common[MOST_LETTERS + 1][MOST_LETTERS + 1] = { 0 };

  if (MAX (n_a, n_b) > MOST_LETTERS)
    return;
  for (glong p = n_a; p-- > 0;)
    for (glong q = n_b; q-- > 0;)
      common[p][q] = g_unichar_tolower (x[p]) == g_unichar_tolower (y[q])
                       ? common[p + 1][q + 1] + 1
                       : MAX (common[p + 1][q], common[p][q + 1]);
  if (common[0][0] * 4 < MIN (n_a, n_b) * 3)
    return;
  while (i < n_a || k < n_b)
    if (i < n_a && k < n_b && g_unichar_tolower (x[i]) == g_unichar_tolower (y[k])) {
      i++;
      k++;
    } else if (k == n_b || (i < n_a && common[i + 1][k] >= common[i][k + 1])) {
      mark_letter (a, i++);
    } else {
      mark_letter (b, k++);
    }
}

static void
show_line (GtkLabel *label, Line *line)
{
  gtk_label_set_text (label, line->text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (label), line->text);
  if (!pango_attr_list_equal (gtk_label_get_attributes (label), line->styles))
    gtk_label_set_attributes (label, line->styles);
  pango_attr_list_unref (line->styles);
  g_free (line->text);
}

/* Rounded down, so that a pair below the threshold never looks as if it met it. */
static void
show_score (GtkLabel *label, const TnReview *review, const TnReviewItem *item)
{
  const TnScore thousandths = item->score / (TN_SCORE_ONE / 1000);
  g_autofree char *text = g_strdup_printf ("%.3f", (double) thousandths / 1000);

  gtk_label_set_text (label, item->right_row != TN_NO_ROW && item->score > 0 ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (label), review->histogram != NULL);
}

TnReviewSection
tn_review_section_at (const TnReviewItem *item, TnScore threshold)
{
  if (item->section >= TN_REVIEW_UNMATCHED)
    return item->section;
  if (item->score < threshold)
    return TN_REVIEW_NEAR_MISS;
  return item->tied || item->differs_in_number ? TN_REVIEW_DOUBTFUL : TN_REVIEW_AUTOMATIC;
}

static const char *
standing_of (const TnReviewItem *item, TnReviewSection section)
{
  switch (section) {
  case TN_REVIEW_DOUBTFUL:
    return item->tied ? _ ("Tie") : _ ("Other number");
  case TN_REVIEW_AUTOMATIC:
    return _ ("Match");
  case TN_REVIEW_NEAR_MISS:
    return _ ("Near miss");
  case TN_REVIEW_UNMATCHED:
    return _ ("Unmatched");
  case TN_REVIEW_DECIDED:
    break;
  }
  return item->right_row != TN_NO_ROW ? _ ("Accepted") : _ ("No partner");
}

char *
tn_review_row_show (GtkWidget *row, const TnReview *review, const TnReviewItem *item, TnScore threshold)
{
  const Labels labels = labels_of (row);
  const TnReviewSection section = tn_review_section_at (item, threshold);
  Line left = line_of (review, 0, item->left_row), right = line_of (review, 1, item->right_row);

  if (item->right_row != TN_NO_ROW && review->histogram != NULL)
    mark_differences (&left, &right);
  if (item->n_left_rows > 1) {
    g_autofree char *rows = tn_count_rows (item->n_left_rows);
    g_autofree char *text = left.text;
    left.text = g_strdup_printf ("%.*s (%s)%s", (int) left.key_length, text, rows, text + left.key_length);
    add_style (&left, pango_attr_foreground_alpha_new (DIM), left.key_length, strlen (left.text));
  }
  show_line (labels.sides[0], &left);
  show_line (labels.sides[1], &right);
  show_score (labels.score, review, item);
  gtk_label_set_text (labels.standing, standing_of (item, section));
  tn_set_style (GTK_WIDGET (labels.standing), "doubtful", section == TN_REVIEW_DOUBTFUL);
  tn_set_style (GTK_WIDGET (labels.standing), "matched", section == TN_REVIEW_AUTOMATIC);
  tn_set_style (GTK_WIDGET (labels.standing), "decided", section == TN_REVIEW_DECIDED);
  return g_strjoin ("; ", gtk_label_get_text (labels.standing), gtk_label_get_text (labels.sides[0]),
                    gtk_label_get_text (labels.sides[1]), gtk_label_get_text (labels.score), NULL);
}

char *
tn_review_row_show_right (GtkWidget *row, const TnReview *review, const TnReviewItem *item)
{
  const Labels labels = labels_of (row);
  Line right = line_of (review, 1, item->right_row);

  gtk_widget_hide (GTK_WIDGET (labels.standing));
  gtk_widget_hide (GTK_WIDGET (labels.sides[0]));
  show_line (labels.sides[1], &right);
  show_score (labels.score, review, item);
  return g_strjoin ("; ", gtk_label_get_text (labels.sides[1]), gtk_label_get_text (labels.score), NULL);
}

void
tn_review_row_show_heads (GtkWidget *row, const TnReview *review)
{
  const Labels labels = labels_of (row);

  for (guint side = 0; side < 2; side++) {
    const char *name = review->tables[side]->schema->columns[review->columns[side][0]].name;
    g_autofree char *text = g_strdup_printf (side == 0 ? _ ("Left: %s") : _ ("Right: %s"), name);
    gtk_label_set_text (labels.sides[side], text);
    gtk_widget_add_css_class (GTK_WIDGET (labels.sides[side]), "heading");
  }
  gtk_widget_set_opacity (GTK_WIDGET (labels.standing), 0);
  g_object_set (labels.score, "label", _ ("Score"), "visible", review->histogram != NULL, NULL);
}
