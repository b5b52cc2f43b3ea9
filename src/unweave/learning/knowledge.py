"""From linked pages or rows to fields: which predicates are sought, and which results the knowledge bears out."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from unweave.errors import LearningError
from unweave.knowledge.linking import Link, Progress, link_pages
from unweave.knowledge.model import NAME, Knowledge, Path
from unweave.knowledge.naming import choose, field_names, short_names
from unweave.knowledge.rows import is_listing, link_rows
from unweave.learners import learner
from unweave.learning.dictionaries import learn_dictionaries
from unweave.learning.distant import LearnedFields, finish, learn_noisily, mentions_of
from unweave.page.mention import Mention
from unweave.page.page import Page
from unweave.page.site import Site
from unweave.sampling import mixed_order
from unweave.teachers.dictionaries.backing import Backing, backing_of
from unweave.teachers.dictionaries.dictionary import Dictionary
from unweave.teachers.knowledge.lessons import ROWS, teach_pages, teach_rows
from unweave.teachers.knowledge.seeds import Seed, borne_out, find_seeds, frequent_seeds, paths_of, without_noisy
from unweave.teachers.knowledge.sightings import spellings_of
from unweave.teachers.knowledge.soft import dictionary_of, teach_softly
from unweave.values.compare import NEAR, SAME, closeness
from unweave.values.recognizers import TEXT
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Wrapper

_LINKED_PAGES = {"auto": 36, "selector": 36, "forest": 50, "vote": 36}
_OTHER_PAGES = 12
_LINKED_ROWS = 60
_FEWEST_COMPARED = 2
_AGREEING = 0.15


def learn_knowledge(
    chosen: list[Page], knowledge: Knowledge, properties: list[str], method: str, progress: Progress | None
) -> Wrapper:
    wanted = _wanted_paths(properties, knowledge)
    links, others = _subjects(chosen, knowledge, _LINKED_PAGES[method], progress)
    paths = list(dict.fromkeys([path for path in paths_of(links, knowledge) if not (wanted and path)] + wanted))
    seeds = find_seeds(links, knowledge, paths)
    _refuse_namesakes(links, seeds, len(chosen), knowledge)
    links = without_noisy(links, seeds)
    frequent, names = frequent_seeds(seeds, knowledge.seen_paths), field_names(paths, knowledge)
    kept = {
        names[seed.path]: seed
        for seed in seeds
        if seed in frequent or ((len(seed.path) < 2 or seed.path in wanted) and _may_be_found(seed, links, method))
    }
    outcome = _learn(links, others, kept, method, progress)
    for seed in seeds:
        if names[seed.path] not in kept and (len(seed.path) < 2 or seed.path in wanted):
            outcome.left_out[names[seed.path]] = f"Too few of the {len(seed.seen)} known values are on their pages."
    if not outcome.fields:
        raise LearningError(
            f"{len(links):,} of {len(chosen):,} pages name an entity of {knowledge.origin}, but no field stands in a "
            "steady place on them. Give more pages of one template, or choose them with --match."
        )
    kinds = Counter(kind for link in links for kind in link.entity.types)
    kind = knowledge.kind or next((kind for kind, _ in kinds.most_common(1)), "")
    return finish(outcome, [*dict.fromkeys(link.page for link in links), *others], {"class": kind} if kind else {})


def _may_be_found(seed: Seed, links: list[Link], method: str) -> bool:
    """Whether a predicate may be learned though no text shows its known values: by look-alikes, or in a row's links."""
    return method != "forest" and (links[0].row is None or seed.described.kind == "url")


def _wanted_paths(properties: list[str], knowledge: Knowledge) -> list[Path]:
    """`author/birthPlace` is a path of two."""
    if not properties:
        return []
    names = short_names({name: None for entity in knowledge.subjects for name in entity.facts}, knowledge)
    paths: list[Path] = []
    for wanted in (wanted for wanted in properties if wanted != NAME):
        first, _, second = ("", "", "") if "://" in wanted or wanted in names.values() else wanted.partition("/")
        path: Path = (choose(first or wanted, names, knowledge, "property"),)
        if second:
            further = {path[1]: None for path in knowledge.paths(knowledge.subjects) if len(path) == 2}
            path += (choose(second, short_names(further, knowledge), knowledge, "property"),)
        paths.append(path)
    return list(dict.fromkeys(paths)) or [()]


def _subjects(
    pages: list[Page], knowledge: Knowledge, enough: int, progress: Progress | None
) -> tuple[list[Link], list[Page]]:
    """The linked pages or rows, and a few pages about unknown subjects. All are copies, to hold their own trees."""
    links = link_pages(pages, knowledge, enough, progress)
    if sum(link.plain for link in links) < min(enough / 2, 0.2 * len(pages) + 2):
        rows = link_rows(pages, knowledge, _LINKED_ROWS)
        if is_listing(rows, links):
            return rows, []
    if len(links) < min(2, len(pages), len(knowledge.subjects)) or not links:
        raise LearningError(
            f"The pages and {knowledge.origin} do not overlap: {len(links)} of {len(pages):,} pages are about one of "
            f"its {len(knowledge.subjects):,} entities, and at least 2 must be. Check that both are about the same "
            "things, add pages or entities, or give examples."
        )
    links = _of_one_type(links)
    linked = {link.page for link in links}
    others = [pages[number].copy() for number in mixed_order(len(pages)) if pages[number] not in linked][:_OTHER_PAGES]
    return [Link(link.page.copy(), link.entity, link.confidence) for link in links], others


def _refuse_namesakes(links: list[Link], seeds: list[Seed], pages: int, knowledge: Knowledge) -> None:
    """Some names in common prove nothing if the facts are not: many a film has the title of a book."""
    facts = [seed for seed in seeds if seed.path and seed.seen]
    by_name_alone = 2 * len(links) >= min(pages, len(knowledge.subjects)) or links[0].row is not None
    if facts and not by_name_alone and not borne_out(links, facts):
        raise LearningError(
            f"The pages and {knowledge.origin} do not overlap: {len(links)} of {pages:,} pages have the name of one of "
            f"its {len(knowledge.subjects):,} entities, but show no more of its facts than of any other's. Check that "
            "both are about the same things, give examples, or learn the names alone with --property name."
        )


def _of_one_type(links: list[Link]) -> list[Link]:
    """A subject of another type than most, such as a person among books, is a mistake or on another template."""
    kinds = Counter(kind for link in links for kind in set(link.entity.types) or {""})
    usual = {kind for kind, count in kinds.items() if 2 * count > max(kinds.values())}
    return [link for link in links if not usual.isdisjoint(link.entity.types or [""])]


def _learn(
    links: list[Link], others: list[Page], seeds: dict[str, Seed], method: str, progress: Progress | None
) -> LearnedFields:
    fields = [_field(name, seed, method) for name, seed in seeds.items()]
    if links[0].row is not None:
        return _learn_rows(links, seeds, fields, method)
    pages = [*(link.page for link in links), *others]
    dictionaries = {name: dictionary_of(name, seed) for name, seed in seeds.items()}
    site = Site(pages)
    if method == "vote":
        outcome = learn_dictionaries(pages, dictionaries, fields, method, progress)[0]
    elif method == "forest":
        outcome = learn_noisily(fields, teach_pages(links, seeds), method, progress)
    else:
        outcome = learn_noisily(fields, teach_softly(links, others, seeds, dictionaries, site), method, progress)
    for name, field in list(outcome.fields.items()):
        found = mentions_of(field, pages)
        scores, backing = _agreement(found, seeds[name], links), backing_of(found, dictionaries[name], site)
        evidence = f"found on {backing.filled} of {len(pages)} pages; {_in_words(scores)}"
        outcome.note_evidence(name, evidence)
        in_scale = any(seeds[name].described.in_scale(value.text) for values in found.values() for value in values)
        if seeds[name].path and _is_look_alike(scores, backing, dictionaries[name], in_scale):
            outcome.leave_out(name, f"The likeliest text may be something else: {evidence}.")
    return outcome


def _agreement(found: Mapping[Page, Sequence[Mention]], seed: Seed, links: Sequence[Link]) -> list[float]:
    """For each page that gives a value where one is known, how close the two are."""
    kind, scores = seed.described.kind, []
    for link in links:
        known, shown = spellings_of(link, seed.described), found[link.page]
        if known and shown:
            scores.append(max(closeness(text, value.text, kind) for _, text in known for value in shown))
    return scores


def _is_look_alike(scores: list[float], backing: Backing, dictionary: Dictionary, in_scale: bool) -> bool:
    """Values that the knowledge does not bear out are taken only for their caption, or their type."""
    if dictionary.kind == TEXT or dictionary.tells_itself:
        borne = sum(score >= NEAR for score in scores) >= max(_AGREEING * len(scores), 1)
    else:  # of a page's many dates and amounts, one may well be near a known one
        agreeing = sum(1.0 if score >= SAME else 0.4 * (score >= NEAR) for score in scores)
        borne = agreeing >= max(2 * _AGREEING * len(scores), 1.5 if len(scores) > 1 else 1)
    if borne or (backing.captioned and in_scale):
        return False
    if len(scores) >= _FEWEST_COMPARED:
        return True
    return not (dictionary.tells_itself or (dictionary.kind == TEXT and backing.listed))


def _field(name: str, seed: Seed, method: str) -> Field:
    about = {"predicate": " ".join(seed.path)} if seed.path else {"subject": seed.described.knowledge.name_predicate}
    return Field(name, not seed.functional, about=about | ({"kind": seed.described.kind} if method == "forest" else {}))


def _learn_rows(links: list[Link], seeds: dict[str, Seed], columns: list[Field], method: str) -> LearnedFields:
    lessons = teach_rows(links, seeds, negatives=method == "forest")
    rows = {(lesson, label.field[1], label.row) for lesson in lessons for label in lesson.labels if label.weight > 0}
    counts = Counter(name for _, name, _ in rows)
    evidence = {
        name: {"evidence": f"agrees with the known value in {count} of {len(links)} rows"}
        for name, count in counts.items()
    }
    kept = tuple(
        replace(column, about=column.about | evidence[column.name]) for column in columns if counts[column.name]
    )
    if not kept:
        return LearnedFields({}, {})
    method = "selector" if method == "auto" else method
    table = Field(ROWS, True, kept, about={"method": method})
    left_out = {column.name: "No row shows its known value." for column in columns if not counts[column.name]}
    return LearnedFields({ROWS: replace(table, rules=learner(method)(table, lessons, ()).rules)}, left_out)


def _in_words(scores: list[float]) -> str:
    same, near = sum(score >= SAME for score in scores), sum(NEAR <= score < SAME for score in scores)
    return f"agrees with {same} of {len(scores)} known values" + (f", and nearly with {near}" if near else "")
