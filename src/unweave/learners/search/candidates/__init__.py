"""The rules that could read a mention or find a row, each with its cost."""
