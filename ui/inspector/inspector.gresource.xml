<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/app/tenon/Tenon/inspector">
    <file>inspector.css</file>
    <file>inspector.ui</file>
    <file>picker.ui</file>
  </gresource>
</gresources>
