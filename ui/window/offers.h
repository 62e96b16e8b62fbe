/* A bar over the canvas with the likely next steps for the selection. It hides while there are none. */
#pragma once

#include "model/document.h"

#include <adwaita.h>

#define TN_TYPE_OFFERS (tn_offers_get_type ())
G_DECLARE_FINAL_TYPE (TnOffers, tn_offers, TN, OFFERS, GtkBox)

GtkWidget *tn_offers_new (TnDocument *document);
