"""Keys under which two sources' spellings of one name or value meet."""

import re

from unweave.page.text import fold

# A decimal point and the signs in "C++" and "C#" carry meaning; other punctuation does not.
_PUNCTUATION = re.compile(r"[^\w.+#]+|_|(?<!\d)\.|\.(?!\d)|^\+")
_WORD = re.compile(r"[^\W_]+")
_QUALIFIER = re.compile(r"[(\[][^()\[\]]*[)\]]$")
_ARTICLE = re.compile(r"(?i)^(?:the|an?) |, (?:the|an?)$")
_ADDRESS = re.compile(r"(?i)^(?:https?://|(?=www\.))(?:www\.)?")
_LONGEST_NAME = 200


def key_of(text: str) -> str:
    """Equal whatever the spacing, case, accents and punctuation. A text of signs alone, such as "$$", keeps them."""
    folded = fold(text)
    if folded.isalnum():
        return folded
    return _PUNCTUATION.sub("", _ADDRESS.sub("", folded).replace("&", "and")) or folded


def keys_of(text: str) -> list[str]:
    """The text's key, then those of its other forms: without "(film)" or an article, and "Last, First" turned."""
    forms = [text]
    if len(text) < _LONGEST_NAME:
        if text.endswith((")", "]")):
            forms.append(_QUALIFIER.sub("", text).strip())
        bare = _ARTICLE.sub("", forms[-1])
        if bare != forms[-1]:
            forms.append(bare)
        elif bare.count(", ") == 1 and bare.count(" ") < 5:
            forms.append(" ".join(reversed(bare.split(", "))))
    return [key_of(text)] if len(forms) == 1 else list(dict.fromkeys(filter(None, map(key_of, forms)))) or [""]


def words_of(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    return words if text.isascii() else [key_of(word) for word in words]
