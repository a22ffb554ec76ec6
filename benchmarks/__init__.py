"""One command for each figure in docs/. May import all of ga_vector; nothing imports this."""
