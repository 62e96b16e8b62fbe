i18n.gettext('tenon', preset: 'glib')
