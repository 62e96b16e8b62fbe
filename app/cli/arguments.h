/* The words after the command. */
#pragma once

#include "command.h"

/* `words` is NULL-terminated; `block` is NULL unless the command is one. Clear `arguments` either way. */
gboolean tn_arguments_parse (TnArguments *arguments, const TnCommand *command, const TnBlock *block,
                             char *const *words, TnLog *log);
void tn_arguments_clear (TnArguments *arguments);

/* Lines of help for those options. */
void tn_options_describe (GString *text, TnOption wanted);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TnArguments, tn_arguments_clear)
