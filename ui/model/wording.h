/* Messages name a setting as the pipeline file does. The window names it as its form does. */
#pragma once

#include "model/document.h"

/* The message's text, with the labels of its node's settings in place of their names. */
char *tn_message_words (TnDocument *document, const TnMessage *message);
/* Whether it only says that a setting has not been filled in yet. */
gboolean tn_message_is_to_do (const TnMessage *message);
