"""Users' files: `files` reads each into a `sheet` of named columns, which then get roles."""
