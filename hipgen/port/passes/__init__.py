"""The rewrites. Each module here is found by itself, and registers its functions with `@rewrite`."""
