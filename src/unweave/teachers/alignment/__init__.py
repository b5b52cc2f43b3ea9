"""The teacher that needs only the pages: it finds repeated records, aligns their data units and names the columns."""
