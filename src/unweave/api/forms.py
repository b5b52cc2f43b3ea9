"""Reading sites' search forms, and integrating them so that `discover` gives one concept one name on every site."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from unweave import limits
from unweave.errors import InputError
from unweave.files import StrPath, replacing
from unweave.learning.assemble import sample_pages
from unweave.teachers.alignment.forms import FormField, local_schema
from unweave.teachers.alignment.schema import Schema, integrate

__all__ = ["FormField", "Schema", "dump_schema", "integrate_forms", "load_schema", "read_form", "save_schema"]

MOST_FORM_FIELDS = 2000
"""Of all sites together; every two are compared."""


def read_form(pages: Iterable[Any]) -> list[FormField]:
    """The local schema of one site: what its forms let people search by."""
    return local_schema(sample_pages(pages))


def integrate_forms(forms: Mapping[str, list[FormField]]) -> Schema:
    """The integrated schema of several sites' local ones, each given under the site's name."""
    if sum(map(len, forms.values())) > MOST_FORM_FIELDS:
        raise InputError(f"The forms have more than the limit of {MOST_FORM_FIELDS:,} fields. Give fewer sites.")
    return integrate(forms)


def dump_schema(schema: Schema) -> bytes:
    return msgspec.json.format(msgspec.json.encode(schema), indent=2) + b"\n"


def save_schema(schema: Schema, path: StrPath) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(dump_schema(schema))


def load_schema(path: StrPath) -> Schema:
    with open(path, "rb") as stream:
        data = stream.read(limits.WRAPPER_BYTES + 1)
    try:
        if len(data) > limits.WRAPPER_BYTES:
            raise ValueError(f"it is larger than {limits.WRAPPER_BYTES // limits.MEGABYTE} MB")
        return msgspec.json.decode(data.decode("utf-8-sig"), type=Schema)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path} is not a valid schema: {error}. Correct it, or give a file that `unweave forms -o` wrote."
        ) from None
