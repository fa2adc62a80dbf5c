"""What surrounds the pages: sidebar, search box, menus and progress."""
