"""The words under which pages commonly know a field, each with the name that it gets."""

_NAMES = {
    "title": "title headline heading ttl",
    "name": "name fn",
    "description": "description desc descr summary snippet excerpt teaser abstract synopsis blurb dek standfirst intro",
    "author": "author authors byline writer creator by contributor contrib",
    "date": "date pubdate timestamp datetime dated",
    "category": "category categories cat section topic kicker in",
    "tags": "tag tags keywords",
    "price": "price cost pricing",
    "rating": "rating",
    "stars": "star stars",
    "ratings": "ratings",
    "followers": "follower followers",
    "shares": "shares",
    "reviews": "review reviews",
    "comments": "comment comments replies",
    "views": "view views",
    "likes": "like likes",
    "votes": "vote votes upvotes",
    "downloads": "download downloads",
    "favorites": "favorite favorites favourite favourites",
    "user": "user username uploader owner",
    "address": "address addr adr",
    "location": "location locality",
    "phone": "phone tel telephone",
    "url": "url",
    "color": "color colour",
    "quantity": "quantity qty",
    "company": "company employer organization",
    "availability": "availability stock",
}
_OWN_NAMES = (
    "album artist badge brand breadcrumb caption channel city country cuisine department director discount distance "
    "duration edition email format genre isbn issue journal language level manufacturer model pages platform points "
    "publication publisher rank salary score seller shipping size sku source status subtitle team type venue version "
    "volume weight year"
)
FIELD_WORDS = {word: name for name, words in _NAMES.items() for word in words.split()} | {
    word: word for word in _OWN_NAMES.split()
}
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
_FUNCTION = "a an and as at by for from in of on or per the to with"
FUNCTION_WORDS = frozenset(_FUNCTION.split())
