/* The program: it opens windows for the files that it is given, and for work that was never saved. */
#pragma once

#include <adwaita.h>

#define TN_TYPE_APPLICATION (tn_application_get_type ())
G_DECLARE_FINAL_TYPE (TnApplication, tn_application, TN, APPLICATION, AdwApplication)

TnApplication *tn_application_new (void);
