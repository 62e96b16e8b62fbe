/* example PIPELINE [NAME VALUE]... runs a pipeline with those parameters. */
#include <stdio.h>
#include <tenon.h>

static void
show (TnRunnerSeverity severity, const char *node, const char *text, void *program)
{
  if (severity != TN_RUNNER_NOTE)
    fprintf (stderr, "%s: %s\n", node != NULL ? node : (const char *) program, text);
}

int
main (int argc, char **argv)
{
  if (argc % 2 != 0) {
    fprintf (stderr, "Usage: %s PIPELINE [NAME VALUE]...\n", argv[0]);
    return 2;
  }

  TnRunner *runner = tn_runner_new (argv[1], show, argv[0]);
  for (int i = 2; i < argc; i += 2)
    tn_runner_set (runner, argv[i], argv[i + 1]);

  const TnRunnerStatus status = tn_runner_run (runner, 0);
  tn_runner_free (runner);
  return (int) status;
}
