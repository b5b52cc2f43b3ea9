"""From linked pages or rows to fields: which predicates are sought, and which results the knowledge bears out."""

from itertools import islice
from statistics import mode

from unweave.errors import LearningError
from unweave.knowledge.facts import COLUMN, UNPICKED
from unweave.knowledge.linking import Progress, find_links
from unweave.knowledge.model import NAME, Knowledge, Path
from unweave.knowledge.naming import choose, field_names, short_names
from unweave.knowledge.sightings import Link
from unweave.knowledge.subject_column import with_subject_of
from unweave.learning.dictionaries import learn_dictionaries
from unweave.learning.distant import LearnedFields, finish, learn_noisily, mentions_of
from unweave.learning.known_rows import learn_rows
from unweave.learning.known_values import fit_of_values, judge
from unweave.page.page import Page
from unweave.page.site import Site
from unweave.sampling import mixed_order
from unweave.teachers.knowledge.lessons import teach_pages
from unweave.teachers.knowledge.seeds import Seed, find_seeds, paths_of, predicates_of
from unweave.teachers.knowledge.soft import dictionary_of, teach_softly
from unweave.wrapper.field import Field
from unweave.wrapper.wrapper import Notice, Wrapper

_LINKED_PAGES = {"auto": 36, "selector": 36, "forest": 50, "vote": 36}
_OTHER_PAGES = 12


def learn_knowledge(
    chosen: list[Page], knowledge: Knowledge, properties: list[str], method: str, progress: Progress | None
) -> Wrapper:
    knowledge = with_subject_of(chosen, knowledge)
    wanted = _wanted_paths(properties, knowledge)
    links, others = _subjects(chosen, knowledge, _LINKED_PAGES[method], wanted == [()], progress)
    paths = list(dict.fromkeys([path for path in paths_of(links, knowledge) if not (wanted and path)] + wanted))
    direct = list(predicates_of(links, knowledge))
    site = Site(pages := [*dict.fromkeys(link.page for link in links), *others])
    seeds, names = (
        find_seeds(links, knowledge, paths, site),
        field_names(dict.fromkeys([*paths, *([] if wanted else direct)]), knowledge),
    )
    kept = {names[seed.path]: seed for seed in seeds if _is_sought(seed, seed.path in wanted, links, method)}
    outcome = _learn(links, others, kept, site, method, progress)
    for path in wanted or direct:
        if names[path] not in kept:
            outcome.left_out[names[path]] = "Too few of its known values are on their subjects' pages."
    if not outcome.fields:
        raise LearningError(
            f"{len(links):,} of {len(chosen):,} pages name an entity of {knowledge.origin}, but no field stands in a "
            "steady place on them. Give more pages of one template.",
            "Or choose them with --match.",
        )
    wrapper = finish(outcome, pages, _about(links, knowledge, wanted, site))
    wrapper.notices += [Notice("", note) for note in knowledge.notes]
    return wrapper


def _about(links: list[Link], knowledge: Knowledge, wanted: list[Path], site: Site) -> dict[str, str]:
    """What marking the wrapper's facts will need to know."""
    others = [path for path in paths_of(links, knowledge) if len(path) == 1 and path not in wanted] if wanted else []
    about = {
        "class": knowledge.kind or mode([kind for link in links for kind in link.entity.types] or [""]),
        COLUMN: knowledge.catalogue.subject if knowledge.catalogue else None,
        UNPICKED: " ".join(seed.path[0] for seed in find_seeds(links, knowledge, others, site) if seed.fit.is_likely),
    }
    return {name: text for name, text in about.items() if text}


def _is_sought(seed: Seed, is_wanted: bool, links: list[Link], method: str) -> bool:
    """A property that no place bears out may yet be found by its caption or its looks, or in a row's links."""
    shown_elsewhere = seed.path in seed.described.knowledge.seen_paths and bool(seed.fit.hits)
    if not seed.path or shown_elsewhere or (seed.fit.is_clear if len(seed.path) > 1 else seed.fit.is_likely):
        return True
    may_be_found = method != "forest" and (links[0].row is None or seed.described.kind == "url")
    return may_be_found and (len(seed.path) < 2 or is_wanted)


def _wanted_paths(properties: list[str], knowledge: Knowledge) -> list[Path]:
    """`author/birthPlace` is a path of two."""
    if not properties:
        return []
    names = short_names({name: None for entity in knowledge.subjects for name in entity.facts}, knowledge)
    subject = (NAME, knowledge.catalogue and knowledge.catalogue.subject)
    paths: list[Path] = []
    for wanted in (wanted for wanted in properties if wanted not in subject):
        first, _, second = ("", "", "") if "://" in wanted or wanted in names.values() else wanted.partition("/")
        path: Path = (choose(first or wanted, names, knowledge, "property"),)
        if second:
            further = {path[1]: None for path in knowledge.paths(knowledge.subjects) if len(path) == 2}
            path += (choose(second, short_names(further, knowledge), knowledge, "property"),)
        paths.append(path)
    return list(dict.fromkeys(paths)) or [()]


def _subjects(
    pages: list[Page], knowledge: Knowledge, enough: int, by_names: bool, progress: Progress | None
) -> tuple[list[Link], list[Page]]:
    """The linked pages or rows, and a few pages about unknown subjects. All are copies, to hold their own trees."""
    linking = find_links(pages, knowledge, enough, by_names, progress)
    links, least = linking.links, min(2, len(pages), len(knowledge.subjects))
    if len(links) < least:
        start, size = f"The pages and {knowledge.origin} do not overlap", f"its {len(knowledge.subjects):,} entities"
        if linking.named < 2:
            raise LearningError(
                f"{start}: {linking.named} of {len(pages):,} pages are about one of {size}, and at least 2 must be. "
                "Check that both are about the same things, add pages or entities, or give examples."
            )
        raise LearningError(
            f"{start}: {linking.named:,} of {len(pages):,} pages have the name of one of {size}, but show its facts "
            "too seldom to rule out namesakes. Check that both are about the same things, or give examples.",
            "Or learn the names alone with --property name.",
        )
    if links[0].row is not None:
        return links, []
    linked = {link.page.markup for link in links}
    unlinked = (pages[number] for number in mixed_order(len(pages)) if pages[number].markup not in linked)
    return links, [page.copy() for page in islice(unlinked, _OTHER_PAGES)]


def _learn(
    links: list[Link], others: list[Page], seeds: dict[str, Seed], site: Site, method: str, progress: Progress | None
) -> LearnedFields:
    fields = [_field(name, seed, method) for name, seed in seeds.items()]
    if links[0].row is not None:
        return learn_rows(links, seeds, fields, site, method)
    pages = [*(link.page for link in links), *others]
    dictionaries = {name: dictionary_of(name, seed) for name, seed in seeds.items()}
    if method == "vote":
        outcome = learn_dictionaries(pages, dictionaries, fields, method, progress)[0]
    elif method == "forest":
        outcome = learn_noisily(fields, teach_pages(links, seeds), method, progress)
    else:
        outcome = learn_noisily(fields, teach_softly(links, others, seeds, dictionaries, site), method, progress)
    for name, field in list(outcome.fields.items()):
        found = mentions_of(field, pages)
        judge(outcome, name, fit_of_values(found, seeds[name], links), found, dictionaries[name], site)
    return outcome


def _field(name: str, seed: Seed, method: str) -> Field:
    about = {"predicate": " ".join(seed.path)} if seed.path else {"subject": seed.described.knowledge.name_predicate}
    return Field(name, not seed.functional, about=about | ({"kind": seed.described.kind} if method == "forest" else {}))
