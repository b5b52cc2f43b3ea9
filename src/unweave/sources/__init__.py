"""Pages in: files, folders, archives and URLs. And tables, as people save them."""
