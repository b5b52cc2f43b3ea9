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
_LAYOUT = (
    "active align alt anchor block body bold bottom box btn button card cell center clean clear cleared clearfix col "
    "column container content copy dark data default detail details div el element emphasis entry even field first "
    "flex font gray grey grid group header heavy height hidden holder icon info inline inner italic item items label "
    "large last left light line link list main media medium meta metadata module muted normal odd outer primary "
    "result results right row scope search secondary selected small span string strong style sub text thin tight tiny "
    "top truncate txt value visible width wrap wrapper"
)
LAYOUT_WORDS = frozenset(_LAYOUT.split())
