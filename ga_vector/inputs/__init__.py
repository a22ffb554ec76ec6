"""Users' files: `files` reads each into a `sheet` of named columns, where `vectors` finds genes."""
