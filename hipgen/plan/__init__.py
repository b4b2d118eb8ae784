"""Groups the files of a scan into the targets of each backend."""
