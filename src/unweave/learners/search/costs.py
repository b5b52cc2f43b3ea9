"""Expected fragility: how likely each feature of a rule is to fail on the site's other pages. The cheapest rule wins.

Accuracy hardly depends on the exact numbers, only on their order.
"""

# Any part of a rule
TIE = 0.1  # a mere preference
STEP = 0.25  # one more step, word or rival
DETOUR = 0.7  # going by something that is not the value's own
POSITION = 2.5  # counting
DATA = 3.0  # words or digits that may be one page's
OWN_DATA = 12.0  # those that are known to be
SHARE = 0.45  # of a second name's or rule's own cost

# Where the value stands. JSON-LD about the page's subject costs nothing.
SHOWN = 1.0
META = 2.8
ATTRIBUTE = 3.5
SCRIPT = 5.0
HIDDEN = 2.5
MARGIN = 1.5
OTHER_CASE = 8.0  # than in the example
THIN_RECORD = 3.0
FAR_FROM_HEADING = 1.5

# What names an element or a value
NAME = 1.0  # a class, an id, a role or a declared caption
PART_OF_A_NAME = 1.3  # a generated name's stem; a tag that says what it holds
TAG = 2.0  # a bare tag; a stressed text as a caption
WEAK_NAME = 2.6  # one that tells looks, state or a number
CHANCE_NAME = 3.6  # a generated name; any text as a caption
NAMED_LIKE_FIELD = -0.7

# How the text is read
CUT = 1.5
PER_PLACE = 0.01  # each element or character that must be passed over

DOUBTFUL = 3.2  # a rule from one example that costs more is worth checking

# What the rule gives
MISS = 40.0
ANOTHER_RULE = 4.0
FIRST_OF_SEVERAL = 1.7
UNLIKE_ITEMS = 8.0
UNLISTED_ITEMS = 3.0
ALIKE_LEFT_OUT = 6.0
EMPTY_ELSEWHERE = 5.0
UNLIKE_ELSEWHERE = 3.0
TEMPLATE_ELSEWHERE = 1.3  # for each of up to four pages
