/* A tab of the preview. A new one is a TnPage and a line in preview.c. */
#pragma once

#include "model/document.h"

#include <gtk/gtk.h>

/* What the preview shows. It lasts for the call that it is passed to. */
typedef struct {
  const TnNode *node;
  guint port;
  TnOutcome *outcome;
  TnTable *table;
  gboolean elsewhere; /* it is another node or port than the last time, not the same one after an edit */
} TnShown;

typedef struct {
  const char *name;
  const char *title;                        /* marked for translation */
  gboolean (*suits) (const TnBlock *block); /* NULL for a page that every block has */
  GtkWidget *(*create) (TnDocument *document);
  /* `shown` is NULL while there is no table. A page that is out of sight puts off its work until it is
   * mapped. NULL for a page that follows the document by itself. */
  void (*show) (GtkWidget *page, const TnShown *shown);
} TnPage;

/* It has the actions rows.find, rows.copy, rows.copy-with-names and rows.export. */
extern const TnPage tn_rows_page;
extern const TnPage tn_profile_page;
extern const TnPage tn_review_page;
