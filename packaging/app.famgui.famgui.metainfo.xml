<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.famgui.famgui</id>
  <name>famgui</name>
  <summary>Browse your photos by family member</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Add your folders of photos and videos, and famgui works out who is in them and who is a child, a parent or a
      grandparent. Your photos stay on your computer, and the originals are never changed.
    </p>
    <ul>
      <li>See each family member's photos, without tagging them first</li>
      <li>See the family tree, and who appears with whom</li>
      <li>Correct a name, a role or a face, and undo any change</li>
      <li>Export albums with names and faces that other photo programs can read</li>
    </ul>
  </description>
  <launchable type="desktop-id">famgui.desktop</launchable>
  <provides>
    <binary>famgui</binary>
  </provides>
  <releases>
    <release version="0.4.0" date="2027-01-03"/>
    <release version="0.3.0" date="2027-01-02"/>
  </releases>
  <content_rating type="oars-1.1"/>
</component>
