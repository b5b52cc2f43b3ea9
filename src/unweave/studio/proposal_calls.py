"""The front end's calls that start with no labels."""

from typing import Any

from unweave.api.discovery import MOST_PAGES, find_lists
from unweave.api.discovery import discover as discover_wrapper
from unweave.errors import LearningError
from unweave.studio.jobs import Job
from unweave.studio.proposals import Proposal
from unweave.studio.workspace import Workspace

WHOLE_PAGES = -1
_BY_HAND = "You can also click the values that you want."


def discover(space: Workspace, job: Job, page: str, pick: int) -> dict[str, Any]:
    """`pick` is a list's number, 0 for the best guess, or WHOLE_PAGES. A choice that fails leaves the others open."""
    job.report("Comparing the pages")
    pages = [space.library.read(page), *space.library.readable(space.library.others_like([page], MOST_PAGES - 1))]
    lists = [{"number": found.number, "rows": found.rows, "sample": found.sample} for found in find_lists(pages)]
    job.report("Finding the columns", 0.3)
    try:
        proposal = Proposal(discover_wrapper(pages, pick=pick if pick > 0 else None, detail=pick == WHOLE_PAGES), pages)
    except LearningError as error:
        return {"pick": pick, "lists": lists, "problem": f"{error.plain} {_BY_HAND}"}
    with space.turn:
        return {"pick": pick, "lists": lists, "number": space.offer(proposal)} | proposal.summary(space.project.draft)
