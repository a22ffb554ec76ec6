"""Run ga-vector from a checkout. The installed `ga-vector` command is the same program."""

from ga_vector.cli import main

if __name__ == "__main__":
    main()
