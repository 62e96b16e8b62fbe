<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tenon-pipeline+json">
    <comment>Tenon pipeline</comment>
    <sub-class-of type="application/json"/>
    <icon name="app.tenon.Tenon"/>
    <glob pattern="*.tenon.json" weight="60"/>
  </mime-type>
</mime-info>
