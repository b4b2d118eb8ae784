"""What is known about names, libraries and devices, read from the records in `data/`."""
