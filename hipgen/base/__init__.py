"""What every stage needs: diagnostics, files, caches, processes and git."""
