#include "inspector/field.h"

#include "widgets/parts.h"

#define LEAST_LABEL_CHARACTERS 9

GtkBox *
tn_setting_row_new (TnField *field, const char *text)
{
  const char *help = text == NULL && field->setting->help != NULL ? _ (field->setting->help) : NULL;
  GtkBox *row = tn_box_new (GTK_ORIENTATION_VERTICAL, 6, "setting");
  GtkBox *line = tn_box_new (GTK_ORIENTATION_HORIZONTAL, 8, "line");
  GtkWidget *label =
    text != NULL ? tn_label_new (text, NULL) : tn_paragraph_new (tn_field_label (field), NULL);

  tn_set_tooltip (label, text != NULL ? text : help);
  if (help != NULL)
    gtk_accessible_update_property (GTK_ACCESSIBLE (field->widget), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, help,
                                    -1);
  gtk_widget_set_hexpand (label, TRUE);
  gtk_box_append (line, label);
  gtk_box_append (row, GTK_WIDGET (line));
  if (field->kind->wide) {
    gtk_widget_add_css_class (GTK_WIDGET (row), "wide");
    gtk_box_append (row, GTK_WIDGET (field));
  } else {
    const glong length = g_utf8_strlen (gtk_label_get_text (GTK_LABEL (label)), -1);
    gtk_label_set_width_chars (GTK_LABEL (label), (int) MIN (length, LEAST_LABEL_CHARACTERS));
    gtk_widget_set_hexpand (GTK_WIDGET (field), FALSE);
    gtk_box_append (line, GTK_WIDGET (field));
  }
  return row;
}
