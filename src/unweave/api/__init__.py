"""The public verbs. The command line and the studio are their clients."""
