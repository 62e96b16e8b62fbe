/* Stands in for a file manager: a small window in the screen's corner from which its arguments can be
 * dragged. It prints a line once it is on the screen. */
#include <gtk/gtk.h>

static void
painted (void)
{
  gdk_display_sync (gdk_display_get_default ());
  g_print ("ready\n");
}

int
main (int argc, char **argv)
{
  gtk_init ();
  GString *uris = g_string_new (NULL);
  for (int i = 1; i < argc; i++) {
    g_autofree char *uri = g_filename_to_uri (argv[i], NULL, NULL);
    g_string_append_printf (uris, "%s\r\n", uri);
  }
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (uris);
  g_autoptr (GdkContentProvider) content = gdk_content_provider_new_for_bytes ("text/uri-list", bytes);
  GtkWidget *label = gtk_label_new ("Files");
  gtk_widget_add_controller (label, g_object_new (GTK_TYPE_DRAG_SOURCE, "content", content, NULL));
  GtkWindow *window = g_object_new (GTK_TYPE_WINDOW, "child", label, "decorated", FALSE, "default-width", 120,
                                    "default-height", 100, NULL);
  gtk_window_present (window);
  g_signal_connect (gtk_widget_get_frame_clock (label), "after-paint", painted, NULL);
  while (gtk_widget_get_visible (label))
    g_main_context_iteration (NULL, TRUE);
  return EXIT_SUCCESS;
}
