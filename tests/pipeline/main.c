#include "suites.h"

#include "pipeline/file.h"

TnPipeline *
parse_pipeline (const char *text, const char *folder)
{
  g_auto (TnLog) log = { 0 };
  TnPipeline *pipeline = tn_pipeline_parse (text, -1, folder, &log);

  g_assert_cmpstr (log.n_messages > 0 ? log.messages[0]->text : NULL, ==, NULL);
  return pipeline;
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add_json_tests ();
  add_settings_tests ();
  add_file_tests ();
  add_edit_tests ();
  add_layout_tests ();
  return g_test_run ();
}
