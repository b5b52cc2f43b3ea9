"""Looking subjects up by name, by address and by their rarer values."""

import re
from collections import Counter, defaultdict
from math import log

from unweave.knowledge.model import Entity, Knowledge
from unweave.values.compare import key_of, keys_of

_MOST_HOLDERS = 3  # a value that more entities share does not point at one
_SHORTEST_CLUE = 5
_START = re.compile(r"[^:,|]{6,80}?(?=[:,] | [-–|] | with )")
MOST_NAMESAKES = 200


def address_key(url: str) -> str:
    return url.partition("#")[0].removeprefix("https://").removeprefix("http://").removeprefix("www.").rstrip("/")


class Index:
    """Use it as `knowledge.view(Index)`."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.by_name: dict[str, list[Entity]] = defaultdict(list)
        self.by_start: dict[str, list[Entity]] = defaultdict(list)
        """By what a name has before its subtitle or its list of features."""
        self.by_value: dict[str, list[Entity]] = defaultdict(list)
        self.by_address: dict[str, list[Entity]] = defaultdict(list)
        self._holders: Counter[str] = Counter()
        self._keys: dict[str, str] = {}
        for entity in knowledge.subjects:
            for key in {key for name in entity.names for key in keys_of(name)}:
                self.by_name[key].append(entity)
            if entity.names and (start := _START.match(entity.names[0])):
                self.by_start[key_of(start[0])].append(entity)
            for url in (entity.id, *entity.urls):
                self.by_address[address_key(url)].append(entity)
            for key in {self.key(knowledge.shown(value)) for values in entity.facts.values() for value in values}:
                self._holders[key] += 1
                if self._holders[key] <= _MOST_HOLDERS and len(key) >= _SHORTEST_CLUE:
                    self.by_value[key].append(entity)

    def key(self, text: str) -> str:
        if text not in self._keys:
            self._keys[text] = key_of(text)
        return self._keys[text]

    def named(self, key: str) -> list[Entity]:
        return self.by_name.get(key, [])[:MOST_NAMESAKES]

    def holding(self, key: str) -> list[Entity]:
        """The few entities that have this value; none if it is common."""
        return self.by_value.get(key, []) if self._holders[key] <= _MOST_HOLDERS else []

    def at(self, url: str) -> list[Entity]:
        return self.by_address.get(address_key(url), [])

    def rarity(self, key: str) -> float:
        """From 1 for a long value of one entity down to 0 for a value of all, or a digit."""
        count = len(self.knowledge.subjects) + 1
        return (1 - log(max(self._holders[key], 1)) / log(count + 1)) * min(len(key) / 8, 1)
