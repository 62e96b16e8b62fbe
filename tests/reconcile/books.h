/* Random tables and settings for Reconcile. */
#pragma once

#include "naive.h"
#include "support/sandbox.h"

typedef struct {
  int n_left, n_right; /* at most */
  int n_trials;
  gboolean has_names;
} Size;

Books books_new (GRand *random, Size size);
void books_clear (Books *books);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Books, books_clear)

/* Writes l.csv and r.csv, with the columns id, key, batch, day, name and amount. */
void books_write (const Books *books, const Sandbox *sandbox);
/* As JSON, adding the right id and amount. */
char *books_settings (const Books *books);
/* Nothing for a blank. */
void append_cents (GString *text, int cents);
