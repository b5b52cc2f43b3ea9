"""unweave learns web scrapers. The public names are imported on first use, so that extracting loads no learner."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from unweave.api.discovery import discover as discover
    from unweave.api.extraction import extract as extract
    from unweave.api.knowledge import learn_from_dictionaries as learn_from_dictionaries
    from unweave.api.knowledge import learn_from_knowledge as learn_from_knowledge
    from unweave.api.learning import learn as learn
    from unweave.api.recognizing import learn_from_recognizers as learn_from_recognizers
    from unweave.api.repairing import repair as repair
    from unweave.errors import InputError as InputError
    from unweave.errors import LearningError as LearningError
    from unweave.errors import UnweaveError as UnweaveError
    from unweave.page.page import Page as Page
    from unweave.teachers.examples import Example as Example
    from unweave.wrapper.wrapper import Wrapper as Wrapper
    from unweave.wrapper.wrapper import load as load

_HOMES = {
    "Example": "teachers.examples",
    "InputError": "errors",
    "LearningError": "errors",
    "Page": "page.page",
    "UnweaveError": "errors",
    "Wrapper": "wrapper.wrapper",
    "discover": "api.discovery",
    "extract": "api.extraction",
    "learn": "api.learning",
    "learn_from_dictionaries": "api.knowledge",
    "learn_from_knowledge": "api.knowledge",
    "learn_from_recognizers": "api.recognizing",
    "load": "wrapper.wrapper",
    "repair": "api.repairing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'unweave' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"unweave.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
