<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/tenon/Tenon/preview">
    <file>preview.css</file>
    <file>preview.ui</file>
    <file>rows-menu.ui</file>
  </gresource>
</gresources>
