"""The distances that the stages decide by, all in units of the text size."""

# Words to phrases and lines
WORD_SPACE = 0.36  # an ordinary space is narrower than this
PHRASE_GAP = 0.52  # a wider gap ends a phrase, except in justified or monospaced text
STRETCHED_SPACE = 0.95  # the widest space of a justified line
SIGN_REACH = 14.0  # how far a currency sign may stand from its number
MARKER_REACH = 3.5  # and a bullet from its item
SAME_LINE = 0.4  # between the middles of two phrases
SAME_BASELINE = 0.12
SCRIPT_SIZE = 0.88  # a superscript is smaller than this

# Rules
SAME_RULE = 0.15  # across two pieces of one rule
RULE_BREAK = 0.2  # along them
DASH_BREAK = 0.6  # and between the dashes of a dashed one
DOUBLE_RULE = 0.4
SAME_END = 0.7  # between the ends of two rules of one table

# Regions
CLOSE_LINES = 0.9  # the white space between lines that plainly belong together
FAR_LINES = 3.2  # and between lines that cannot, unless rules tie them
AIRY_LINES = 6.0  # or they are spaced evenly, and exactly in line
CELL_PADDING = 1.7  # between a rule and the text that it bounds
CAPTION_REACH = 3.0
PAGE_MARGIN = 0.085  # of the page's height: running heads and feet stand in it

# Cells
ALIGNED = 0.2  # between edges that line up
CENTRED = 0.6  # between middles that do
WRAP_GAP = 1.5  # the most white space between two lines of one cell

# A boundary that runs through a phrase costs this much of one that parts two neighbours.
CROSSING_COST = 0.6
