"""Where one word ends and the next begins: by what the page shows, more than by its spaces."""

from typing import NamedTuple

import numpy as np

from gridwright.readers.pdf.characters import Characters, code_table, quarter_turns
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    Indices,
    bounding_boxes,
    boxes_holding,
    centres,
    flags_at,
    pairs_within,
    run_starts,
)

# In text sizes. A wider gap parts two words even with no space in it, and the lesser of the two
# is enough where the letters speak for a space too.
_WORD_GAP, _LIKELY_GAP = 0.16, 0.1
# In line heights, which the boxes give without a call.
_KERNING, _NARROWEST_SPACE, _WIDEST_TRACKING = 0.07, 0.18, 0.36
_ALIGNED = 0.03

_IS_DIGIT, _IS_POINT = code_table(*b"0123456789"), code_table(*b".,")
_IS_LOWER = code_table(*(code for code in range(0x530) if chr(code).islower()))
_IS_UPPER = code_table(*(code for code in range(0x530) if chr(code).isupper()))
_IS_LETTER = _IS_LOWER | _IS_UPPER
_IS_F, _IS_COMMA = code_table(*b"f"), code_table(*b",;")
_IS_LEADER = code_table(*map(ord, ".·…_-"))
_CANNOT_END = code_table(*map(ord, ".,([-−–+±/$€£¥<>´`¨ˆ˜¯˘˙˚ˇ"))
_CANNOT_BEGIN = code_table(*map(ord, ".,)]%:;/*´`¨ˆ˜¯˘˙˚ˇ"), *range(0x300, 0x370))


class WordBreaks(NamedTuple):
    starts: Indices  # the first character of each word
    is_glued: Flags  # to the word before, as an exponent is
    is_cut: Flags  # from the word before, which it touches though it is of another cell


class _Pairs:
    """Each character with the next."""

    def __init__(self, characters: Characters) -> None:
        self.characters = characters
        self.before, self.after = characters.boxes[:, :-1], characters.boxes[:, 1:]
        before, after = self.before, self.after
        self.gap_x, self.gap_y = np.maximum(after[:2] - before[2:], before[:2] - after[2:])
        self.width, self.height = after[2:] - after[:2]
        moved_top, moved_bottom = abs(after[1::2] - before[1::2])
        self.is_level = (moved_bottom < 0.13 * self.height) & (moved_top < 0.25 * self.height)
        self.is_level &= np.diff(characters.lines) == 0
        self.gap = np.where(self.is_level, self.gap_x / self.height, np.inf)
        self.has_space = np.diff(characters.positions) != 1
        self.changes_object = np.diff(characters.owners) != 0

    def are(self, table: Flags) -> tuple[Flags, Flags]:
        """Whether the first of each is in a table of codes, and whether the second is."""
        flags = table.take(self.characters.codes, mode="clip")
        return flags[:-1], flags[1:]


def find_word_breaks(characters: Characters, rules: Boxes, is_struck: Flags) -> WordBreaks:
    pairs = _Pairs(characters)
    is_close, is_in_line = _are_close_and_in_line(pairs)
    goes_on = (is_close & is_in_line) | _are_letter_spaced(pairs) | _are_false_spaces(pairs)
    goes_on |= _are_close_ideographs(pairs)
    is_glued = is_close & (pairs.gap_y < 0)
    is_cut = _are_cell_edges(pairs, goes_on, rules)
    is_parted = is_cut | (is_struck[1:] != is_struck[:-1])
    starts = np.flatnonzero(np.append(True, ~goes_on | is_parted))
    is_glued &= ~is_parted
    return WordBreaks(starts, np.append(False, is_glued)[starts], np.append(False, is_cut)[starts])


def _are_close_and_in_line(pairs: _Pairs) -> tuple[Flags, Flags]:
    """Boxes settle most pairs. The others need their sizes and baselines: those with a slight gap,
    sideways ones, those that PDFium put on two lines, and those of a font with an odd height.
    """
    is_close = ~pairs.has_space & (
        pairs.gap_x < _KERNING * np.minimum(pairs.height, 3 * pairs.width)
    )
    is_close &= pairs.gap_y < 0
    is_in_line = pairs.is_level.copy()
    is_near = np.maximum(pairs.gap_x, pairs.gap_y) < 0.3 * np.maximum(pairs.width, pairs.height)
    if len(asked := np.flatnonzero(is_near & ~pairs.has_space & ~(is_close & is_in_line))):
        both = pairs.characters.take(np.concatenate([asked, asked + 1]))
        sizes, angles = both.sizes_and_angles()
        (x, y), turns = both.origins(), quarter_turns(angles)
        looks = np.array([sizes, np.where(turns % 2, x, y), turns * sizes])
        one, other = looks[:, : len(asked)], looks[:, len(asked) :]
        gaps = np.array([pairs.gap_x[asked], pairs.gap_y[asked]])
        is_sideways = turns[: len(asked)] % 2 == 1
        along, aside = np.where(is_sideways, gaps[::-1], gaps)
        widest = np.where(_may_part_words(pairs)[asked], _LIKELY_GAP, _WORD_GAP)
        is_close[asked] = (along < widest * np.maximum(one[0], other[0])) & (aside < 0)
        is_script = abs(one[0] - other[0]) > 0.1 * one[0]
        is_apart = (np.diff(pairs.characters.lines)[asked] != 0) & ~is_script
        is_in_line[asked] |= (abs(one - other) < 0.05 * one[0]).all(0)
        is_close[asked] &= is_in_line[asked] | ~is_apart
    return is_close, is_in_line


def _may_part_words(pairs: _Pairs) -> Flags:
    """A capital after a small letter, or a letter after a comma or an f, whose box overhangs."""
    is_after_sign = (pairs.are(_IS_COMMA)[0] | pairs.are(_IS_F)[0]) & ~pairs.are(_IS_F)[1]
    is_capital = pairs.are(_IS_LOWER)[0] & pairs.are(_IS_UPPER)[1]
    return np.asarray(is_capital | (is_after_sign & pairs.are(_IS_LETTER)[1]))


def _are_letter_spaced(pairs: _Pairs) -> Flags:
    """Four or more characters at one even distance, with no true space among them."""
    are_letters = np.logical_and(*pairs.are(_IS_LETTER))
    widest = np.where(pairs.has_space, _NARROWEST_SPACE * are_letters, _WIDEST_TRACKING)
    is_spaced = (pairs.gap > _KERNING) & (pairs.gap < widest) & ~pairs.are(_IS_LEADER)[1]
    is_even = is_spaced[:-1] & is_spaced[1:] & (abs(np.diff(pairs.gap)) < 0.04)
    firsts = np.flatnonzero(is_even[:-1] & is_even[1:])
    is_tracked = flags_at(np.concatenate([firsts, firsts + 1, firsts + 2]), len(is_spaced))
    if len(firsts):  # and so are the shorter words of the same text
        owners = pairs.characters.owners[1:]
        is_tracked |= is_spaced & are_letters & np.isin(owners, owners[firsts])
    return is_tracked


def _are_false_spaces(pairs: _Pairs) -> Flags:
    """A space that takes no room inside a figure, and a slight gap at its point or comma."""
    (was_digit, is_digit), (was_point, is_point) = pairs.are(_IS_DIGIT), pairs.are(_IS_POINT)
    is_false: Flags = was_digit & is_digit & ~pairs.changes_object & (abs(pairs.gap) < 0.02)
    is_false[:-1] |= (was_digit & is_point & (pairs.gap < _NARROWEST_SPACE))[:-1] & (
        is_digit & (pairs.gap < _KERNING)
    )[1:]
    is_false[1:] |= (was_point & is_digit & (pairs.gap < _KERNING))[1:] & was_digit[:-1]
    return is_false


def _are_close_ideographs(pairs: _Pairs) -> Flags:
    """A narrow one, such as 日, may have a box that fills only part of its square."""
    codes = pairs.characters.codes
    is_ideograph = (codes >= 0x4E00) & (codes <= 0x9FFF)
    is_near = (pairs.gap > 0) & (pairs.gap < _NARROWEST_SPACE)
    return np.asarray(is_ideograph[:-1] & is_ideograph[1:] & is_near)


def _are_cell_edges(pairs: _Pairs, goes_on: Flags, rules: Boxes) -> Flags:
    """Texts that touch are of two cells if they overlap, or a rule or the other rows part them."""
    characters, count = pairs.characters, len(goes_on)
    starts = run_starts(characters.owners)
    is_long = np.diff(starts, append=count + 1) > 1  # some files draw each glyph on its own
    is_seam = flags_at(starts[1:][is_long[:-1] | is_long[1:]] - 1, count)
    touches = goes_on & pairs.is_level
    inner = np.concatenate([[0], np.where(touches, pairs.gap, 0).clip(0), [0]])
    is_wider = inner[1:-1] > np.maximum(inner[:-2], inner[2:]) + _ALIGNED
    is_edge = _are_ruled(pairs, np.flatnonzero(touches & (is_seam | is_wider)), rules)
    is_seam &= touches & ~pairs.are(_CANNOT_END)[0] & ~pairs.are(_CANNOT_BEGIN)[1]
    if is_seam.any():
        seams = np.flatnonzero(is_seam[starts[1:] - 1])  # as the numbers of the runs before them
        runs, lasts = bounding_boxes(characters.boxes, starts), starts[seams + 1] - 1
        overlap = (runs[2, seams] - runs[0, seams + 1]) / pairs.height[lasts]
        overlaps = (overlap > 0.35) & is_long[seams] & is_long[seams + 1]
        overlaps &= ~pairs.are(_IS_F)[0][lasts]  # which overhangs
        is_word = np.logical_and(*pairs.are(_IS_LOWER)) | np.logical_and(*pairs.are(_IS_UPPER))
        is_in_gutter = ~is_word[lasts] & _are_in_gutter(runs, seams)
        are_digits = np.logical_and(*pairs.are(_IS_DIGIT))[lasts]
        are_headings = (pairs.are(_IS_LOWER)[0] & pairs.are(_IS_UPPER)[1])[lasts]
        is_in_gutter |= _are_stacked(runs, seams, are_digits, are_headings)
        is_edge[lasts[overlaps | is_in_gutter]] = True
    return is_edge


def _are_ruled(pairs: _Pairs, asked: Indices, rules: Boxes) -> Flags:
    vertical = rules[:, rules[3] - rules[1] > rules[2] - rules[0]]
    if not (len(asked) and vertical.size):
        return np.zeros(len(pairs.gap), bool)
    (left, top, _, bottom), reach = pairs.after[:, asked], 0.1 * pairs.height[asked]
    pair, rule = pairs_within(pairs.before[2, asked] - reach, left + reach, centres(vertical)[0])
    spans = (vertical[1, rule] < (top + 2 * reach)[pair]) & (
        (bottom - 2 * reach)[pair] < vertical[3, rule]
    )
    return flags_at(asked[pair[spans]], len(pairs.gap))


def _are_in_gutter(runs: Boxes, seams: Indices) -> Flags:
    """Whether other rows have a gap at each seam, between texts that line up with its two.

    In prose that happens by chance, but there the next line runs across it.
    """
    left, top, right, bottom = runs
    height, middle = bottom - top, (top + bottom) / 2
    is_gap = (abs(np.diff(middle)) < 0.3 * height[1:]) & (left[1:] - right[:-1] > 0.4 * height[1:])
    gaps, reach = np.flatnonzero(is_gap), _ALIGNED * height
    gap, seam = pairs_within((right - reach)[gaps], (left + reach)[gaps + 1], left[seams + 1])
    own, other = seams[seam], gaps[gap]
    lines_up = abs(middle[own] - middle[other]) < 40 * height[own]
    for side in 0, 1:
        apart = abs(runs[::2, own + side] - runs[::2, other + side])
        lines_up &= apart.min(axis=0) < reach[own]
    x, y, near = left[seams + 1], middle[seams], 1.8 * height[seams]
    witnesses = np.bincount(seam[lines_up], minlength=len(seams))
    others = (
        np.bincount(pairs_within(x - reach[seams], x + reach[seams], x)[0], minlength=len(seams))
        - 1
    )
    seam, run = pairs_within(y - near, y + near, middle)
    crosses = (left[run] + reach[run] < x[seam]) & (x[seam] < right[run] - reach[run])
    crosses &= abs(middle[run] - y[seam]) > 0.5 * height[run]
    return np.asarray(
        (witnesses > 0) & (witnesses + others > 1) & ~flags_at(seam[crosses], len(seams))
    )


def _are_stacked(runs: Boxes, seams: Indices, are_digits: Flags, are_headings: Flags) -> Flags:
    """Whether two headings meet at this place, and figures do in two rows or more.

    So a column that is set flush right touches one that is set flush left, in every row.
    """
    x, reach = runs[0, seams + 1], _ALIGNED * (runs[3] - runs[1])[seams]
    seam, other = pairs_within(x - reach, x + reach, x)
    is_stacked = np.bincount(seam[are_digits[other]], minlength=len(seams)) > 1
    return np.asarray(is_stacked & flags_at(seam[are_headings[other]], len(seams)))


def find_strikes(characters: Characters, rules: Boxes) -> tuple[Flags, Flags]:
    """Which characters are struck through, and by which rules. Each is as long as its text."""
    boxes, middles = characters.boxes, centres(characters.boxes)
    is_level = rules[2] - rules[0] > 2 * (rules[3] - rules[1])
    bands = rules + np.where(is_level, np.array([[0], [-2], [0], [2]]), np.nan)
    rule, character = boxes_holding(bands, middles)
    heights = (boxes[3] - boxes[1])[character]
    is_through = abs(centres(rules)[1, rule] - middles[1, character]) < 0.17 * heights
    rule, character, heights = rule[is_through], character[is_through], heights[is_through]
    is_strike = np.zeros(rules.shape[1], bool)
    if len(starts := run_starts(rule)):
        texts, lines = bounding_boxes(boxes[:, character], starts), rules[:, rule[starts]]
        inked = np.add.reduceat((boxes[2] - boxes[0])[character], starts)
        fits = abs(texts[::2] - lines[::2]).max(axis=0) < 0.35 * heights[starts]
        is_thin = lines[3] - lines[1] < 0.2 * heights[starts]
        is_break = np.r_[
            True, (np.diff(characters.positions) != 1) | (np.diff(characters.owners) != 0), True
        ]
        firsts, lasts = (
            np.minimum.reduceat(character, starts),
            np.maximum.reduceat(character, starts),
        )
        is_figure = _IS_DIGIT.take(characters.codes[firsts], mode="clip")
        fits &= is_break[firsts] & is_break[lasts + 1] & ((lasts > firsts) | is_figure)
        is_strike[rule[starts]] = fits & is_thin & (inked > 0.6 * (lines[2] - lines[0]))
    return flags_at(character[is_strike[rule]], boxes.shape[1]), is_strike
