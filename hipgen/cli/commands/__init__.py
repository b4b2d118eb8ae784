"""A module for each command, whose `run` takes the parsed arguments and gives the exit status."""
