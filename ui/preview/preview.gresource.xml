<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/tenon/Tenon/preview">
    <file>match.css</file>
    <file>match-page.ui</file>
    <file>preview.css</file>
    <file>preview.ui</file>
    <file>review.css</file>
    <file>rows-menu.ui</file>
  </gresource>
</gresources>
