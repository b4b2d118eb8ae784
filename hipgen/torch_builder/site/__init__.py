"""These modules run in the build's Python, which may not be hipgen's. So they import nothing of hipgen."""
