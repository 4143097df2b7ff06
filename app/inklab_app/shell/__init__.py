"""The frame around the pages: navigation, menus and messages."""
