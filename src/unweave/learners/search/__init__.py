"""Where a rule is chosen: one search over `candidates`, priced by `costs`, under one of the `losses`."""
