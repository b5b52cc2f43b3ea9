"""The front end's calls while labelling. Each takes its request's keys as arguments, and answers with plain data."""

from itertools import islice
from typing import Any

from unweave.api.ranking import rank_pages
from unweave.errors import InputError
from unweave.methods import METHODS
from unweave.page.page import Page
from unweave.sampling import spread
from unweave.studio import suggestions as offers
from unweave.studio import view
from unweave.studio.changes import Edit, Redo, Undo
from unweave.studio.draft import Slot
from unweave.studio.labelling import Labelling
from unweave.studio.marks import marks_of, matches_on
from unweave.studio.proposals import Proposal
from unweave.studio.spots import Spot, mention_of, spot_of
from unweave.studio.workspace import Workspace

MARKS_A_FIELD = 500
RANKED_PAGES = 60
DISCOVERED_PAGES = 8


def project(space: Workspace) -> dict[str, Any]:
    space.follow_disk()
    draft, job = space.project.draft, space.jobs.latest
    return {
        "name": space.folder.root.name,
        "revision": space.revision,
        "job": job and dict(vars(job)),  # taken first: what a finished job has done must be in the rest
        "pages": len(space.library.names),
        "labelled": len(draft.pages),
        "sites": [{"name": site, "pages": len(names)} for site, names in space.library.sites().items()],
        "fields": [_field(space, slot) for slot in draft.slots],
        "method": draft.method,
        "methods": METHODS,
        "learned": space.outcome.wrapper is not None,
        "fromKnowledge": bool(space.explorer.learned_sites),
        "outcomes": space.explorer.choices.outcomes,
        "canUndo": bool(space.project.past),
        "canRedo": bool(space.project.future),
    }


def _field(space: Workspace, slot: Slot) -> dict[str, Any]:
    cells = [cell for labelling in space.project.draft.pages.values() for cell in labelling.cells(slot.path)]
    address = next((cell.address for cell in cells if cell.address), "")
    own = {"path": slot.path, "many": slot.many, "colour": slot.colour, "labels": len(cells)}
    return own | {"attribute": address.partition("/@")[2]} | space.outcome.about(slot.path)


def open_page(space: Workspace, page: str) -> dict[str, Any] | None:
    """A page with its marks. For a name that the project does not have, the first labelled page or the first."""
    names, draft = space.library.names, space.project.draft
    if not names:
        return None
    name = page if page in space.library.numbers else next(iter(draft.pages), names[0])
    number, labelling = space.library.numbers[name], draft.pages.get(name, Labelling())
    about = {
        "name": name,
        "number": number,
        "url": space.library.urls.get(name),
        "previous": names[number - 1],
        "following": names[(number + 1) % len(names)],
        "absent": [field for field, value in labelling.values.items() if not value],
    }
    try:
        return about | _marks(space, space.library.page(name), labelling)
    except InputError as error:
        return about | {"marks": [], "problem": str(error)}


def _marks(space: Workspace, page: Page, labelling: Labelling) -> dict[str, Any]:
    wrapper, paths = space.outcome.wrapper, [slot.path for slot in space.project.draft.slots]
    marks = list(enumerate(marks_of(page, labelling, matches_on(page, wrapper), paths)))
    shown = [
        {"number": number, "path": path, "state": mark.state, "text": mark.text}
        | {"spot": spot_of(page, mark.mention) if mark.mention else None}
        for path in paths
        for number, mark in islice((entry for entry in marks if entry[1].path == path), MARKS_A_FIELD)
    ]
    return {"marks": shown, "fits": wrapper is None or wrapper.fits(page)}


def edit(space: Workspace, page: str, change: Edit | Undo | Redo) -> dict[str, Any]:
    space.edit(page, change)
    return {"project": project(space), "page": open_page(space, page)}


def picture(space: Workspace, page: str, outside: bool) -> dict[str, Any]:
    return view.picture(space.library.page(page), outside)


def source(space: Workspace, page: str) -> str:
    return space.library.page(page).source


def suggestions(space: Workspace, page: str) -> list[dict[str, Any]]:
    return offers.suggestions(space.library.page(page))


def inspect(space: Workspace, page: str, spot: Spot) -> dict[str, Any]:
    opened = space.library.page(page)
    mention = mention_of(opened, spot)
    taken = {name for slot in space.project.draft.slots for name in slot.path}
    rows = offers.rows_for(opened, mention, matches_on(opened, space.outcome.wrapper))
    return {"text": mention.text, "path": (*rows, offers.name_for(opened, mention, taken))}


def next_to_check(space: Workspace, page: str) -> dict[str, Any]:
    wrapper = space.outcome.wrapper
    names = [name for name in space.library.names if name not in space.project.draft.pages and name != page]
    if wrapper is None or not names:
        return {"page": None, "why": "There is no other page to check. Add more pages, or export the table."}
    # In a large project: the pages whose gaps the table has shown, and a spread of the rest.
    gaps = {entry.page for entry in space.sheet("labels").entries() if not all(entry.record.values())}
    sample = dict.fromkeys(
        [*spread([name for name in names if name in gaps], RANKED_PAGES // 3), *spread(names, RANKED_PAGES)]
    )
    doubts = rank_pages(wrapper, space.library.readable(sample))
    if not doubts:
        scope = "every other page" if len(sample) == len(names) else f"a sample of {len(sample)} pages"
        return {"page": None, "why": f"Nothing is in doubt: the rules agree on {scope}."}
    fields = ", ".join(f'"{name}"' for name in doubts[0].fields[:3]) or "the values"
    why = f"The rules are least sure of this page. Check {fields}, then choose All correct."
    return {"page": doubts[0].page.name, "why": why}


def discover(space: Workspace, page: str, pick: int) -> dict[str, Any]:
    site = next((names for names in space.library.sites().values() if page in names), [])
    sample = [page, *spread([name for name in site if name != page], DISCOVERED_PAGES - 1)]
    space.proposal = Proposal(list(space.library.readable(sample)), pick)
    return space.proposal.summary()
