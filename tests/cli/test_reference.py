from docs.make_commands import KEYWORDS, PAGE, keywords, page


def test_the_page_of_commands_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run: python docs/make_commands.py"


def test_the_typed_keywords_are_current():
    assert KEYWORDS.read_text(encoding="utf-8") == keywords(), "run: python docs/make_commands.py"
