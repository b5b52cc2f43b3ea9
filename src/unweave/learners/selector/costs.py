"""Expected fragility: how likely each part of a rule is to fail on the site's other pages. The cheapest rule wins."""

# Where the value stands
LINKED_DATA = 0.0
SHOWN_TEXT = 1.0
META_TAG = 2.8
META_LINK = -0.5  # a page states one address of its own, and one picture
GENERAL_THING = 0.7  # JSON-LD about the page, and not about what is on it
LINK = 1.0
OTHER_ATTRIBUTE = 3.5
OTHER_JSON = 5.0
HIDDEN = 2.5
PAGE_MARGIN = 1.5  # navigation, asides, footers
OTHER_CASE = 8.0  # than in the example
FAR_FROM_OTHER_FIELDS = 3.0  # at most

# What names an element
SEMANTIC_ATTRIBUTE = 0.8
CLASS = 1.0
ID = 1.0
CLASS_STEM = 1.3  # the steady part of a generated name
TELLING_TAG = 1.2
PLAIN_TAG = 2.0
OTHER_NAME = 2.6  # link prefixes, presentation, the mere presence of an attribute
LAYOUT_CLASS = 2.6
NUMBERED_NAME = 3.2
GENERATED_NAME = 3.6
SHARED_NAME = 0.15  # for each doubling of the element's classes
NAMED_LIKE_FIELD = -0.7

# How the locator gets there
ANCESTOR = 0.45  # the share of an ancestor's own cost that a locator pays for naming it
LEVEL = 0.08
CHILD_STEP = 0.25
FIRST_CONTAINER = 1.0
POSITION = 2.5
SURE_LABEL = 0.9
LIKELY_LABEL = 2.0
MAYBE_LABEL = 3.6

# How the text is read
CUT = 1.5
LABELLED_CUT = 0.0
SKIP = 0.6
ROUNDABOUT = 2.0  # cutting out of a container what has an element of its own
GUARD = 0.7
DATA_IN_CUT = 3.0

# How the rule behaves
MISS = 40.0  # if it missed every example
WRONG = 60.0
FIRST_OF_SEVERAL = 1.7
BOX_AS_ROW = 4.0
UNLIKE_ITEMS = 8.0
UNLISTED_ITEMS = 3.0
ALIKE_LEFT_OUT = 6.0
EMPTY_ELSEWHERE = 5.0
UNLIKE_ELSEWHERE = 3.0
NOT_IN_TITLE = 1.5  # for each of up to four pages, if the examples are in theirs
CONSTANT_ELSEWHERE = 1.3  # for each of up to four pages
