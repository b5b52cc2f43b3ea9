"""Rule kinds, the wrapper file, extraction and health checks."""
