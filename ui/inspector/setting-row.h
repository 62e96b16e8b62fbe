/* A field with its label: beside it, or above a wide one. */
#pragma once

#include "inspector/field.h"

/* A vertical box, whose first child is the line with the label. `text` NULL is the setting's own label. */
GtkBox *tn_setting_row_new (TnField *field, const char *text);
