"""The stated limits. Input past one is refused at once."""

MEGABYTE = 1_000_000
PAGE_BYTES = 50 * MEGABYTE
WRAPPER_BYTES = 20 * MEGABYTE
