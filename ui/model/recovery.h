/* Keeps a draft of a document's unsaved changes, which the next start finds if this one ends badly. */
#pragma once

#include "model/document.h"

typedef struct TnRecovery TnRecovery;

TnRecovery *tn_recovery_new (TnDocument *document);
/* Removes the draft: the user has saved or discarded the changes. */
void tn_recovery_free (TnRecovery *recovery);

/* Fills the document from a draft whose program is no longer running, and carries that draft on. */
gboolean tn_recovery_adopt (TnRecovery *recovery);
/* Whether the document's file was changed after the draft was kept. */
gboolean tn_recovery_is_behind (TnRecovery *recovery);
gboolean tn_recovery_has_orphan (void);
