"""The menu, its dialogs and the two editors."""
