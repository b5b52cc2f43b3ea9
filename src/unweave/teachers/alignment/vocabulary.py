"""Words in markup that the annotators go by, or pass over."""

_LINKED_PEOPLE = "profile user member people"
_LINKED_THINGS = "author artist brand category channel company genre journal publisher seller topic"
LINK_WORDS = {
    **{word: word for word in _LINKED_THINGS.split()},
    **dict.fromkeys(_LINKED_PEOPLE.split(), "author"),
    "tag": "tags",
}
"""Steps of an address that tell what its link names."""
NUMERIC_NAMES = frozenset({"date", "price", "year", "duration", "views", "likes", "votes", "comments", "phone"})
FORMER = frozenset({"old", "was", "original", "regular", "list", "full", "strike", "before", "previous"})
"""What marks a price as the one before a reduction."""
