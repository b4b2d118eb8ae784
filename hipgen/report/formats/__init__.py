"""The report as text, JSON, SARIF and HTML. Each module has a `render`."""
