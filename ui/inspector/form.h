/* The settings of one node as a form, made from its block's descriptor, with its messages beside them. */
#pragma once

#include "inspector/field.h"

/* It lasts no longer than the node. */
TnField *tn_form_new (TnDocument *document, const TnNode *node);
/* Catches up with the node's settings and outcome. */
void tn_form_update (TnField *form);
/* The field of a top-level setting, or NULL. */
TnField *tn_form_get_field (TnField *form, const char *setting);
/* NULL is the first setting that is at fault, or else the first. */
gboolean tn_form_focus (TnField *form, const char *setting);
