import pytest

from unweave.values.months import is_calendar_word


@pytest.mark.parametrize("word", ["June", "Sept.", "Tues", "MONDAY", "Mittwoch", "févr.", "aout", "июня", "sábado"])
def test_months_and_weekdays_are_calendar_words(word):
    assert is_calendar_word(word)


@pytest.mark.parametrize("word", ["Price", "Published", "do", "de", "", "12"])
def test_other_words_are_not(word):
    assert not is_calendar_word(word)
