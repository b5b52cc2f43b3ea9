"""For each of WIEN's six classes, a site that the simpler ones cannot express."""

import pytest
from msgspec.structs import replace

import unweave
from unweave import Example, Page
from unweave.wrapper.wrapper import Wrapper, loads

BIRDS = ["Wren", "Rook", "Heron", "Swift", "Crane", "Snipe", "Raven", "Finch", "Egret", "Stork", "Robin", "Grebe"]
SITES = ["Marsh", "Copse", "Moor", "Weir", "Dune", "Heath", "Fen", "Cliff"]


def sightings(shift, count=4):
    return [{"bird": BIRDS[(shift + n) % 12], "count": str(11 + 7 * n + shift)} for n in range(count)]


def by_site(shift):
    return [{"site": SITES[(shift + n) % 8], "birds": sightings(shift + 3 * n, 1 + (shift + n) % 3)} for n in range(3)]


def pair(row):
    return f"<b>{row['bird']}</b> <i>{row['count']}</i>"


def aside(seed):
    """Marked up as a row is, with the same surroundings."""
    return pair({"bird": "xyzw"[seed % 4] * 3, "count": str(900 + seed)})


def lr(rows):
    return "<h1>Sightings</h1>" + "".join(f"{pair(row)}<br>\n" for row in rows)


def hlrt(rows):
    rare = f"{rows[0]['count']}0 {aside(len(rows))} "
    return f"{rare}<hr>" + "".join(f"{row['count']}5 {pair(row)} " for row in rows) + f"</center>{rare}"


def bracketed(rows):
    """The left delimiter follows a number that varies, and comes again in a remark after each row."""
    return "".join(
        f"<li>{row['count'][::-1]}0 {pair(row)} {n}5 {aside(n)} {n}\n" for n, row in enumerate(rows, len(rows))
    )


def oclr(rows):
    return f"<h1>Sightings</h1><ul>{bracketed(rows)}</ul>"


def hoclrt(rows):
    rare = bracketed([{"bird": "Dodo", "count": "0"}])
    return f"<ul>{rare}</ul><hr><ul>{bracketed(rows)}</ul><h2>Extinct</h2><ul>{rare}</ul>"


def groups(sites):
    return "".join(f"<p><u>{site['site']}</u>" + "".join(f"<br>{pair(row)}" for row in site["birds"]) for site in sites)


def n_lr(sites):
    return f"<h1>Sightings</h1>{groups(sites)}"


def n_hlrt(sites):
    rare = groups([{"site": "Nowhere", "birds": [{"bird": "Dodo", "count": "0"}]}])
    return f"{rare}<hr>{groups(sites)}<h2>Extinct</h2>{rare}"


CLASSES = {
    "LR": (lr, sightings),
    "HLRT": (hlrt, sightings),
    "OCLR": (oclr, sightings),
    "HOCLRT": (hoclrt, sightings),
    "N-LR": (n_lr, by_site),
    "N-HLRT": (n_hlrt, by_site),
}


def learned(name):
    render, data = CLASSES[name]
    examples = [Example(Page(render(data(n))), {"rows": data(n), "_complete": ["rows"]}) for n in (0, 4, 5)]
    return loads(unweave.learn(examples, method="delimiters").dumps())


@pytest.mark.parametrize("name", CLASSES)
def test_the_simplest_class_is_learned_and_reads_a_fresh_page_without_a_parse(name, monkeypatch):
    wrapper, (render, data) = learned(name), CLASSES[name]
    monkeypatch.setattr("unweave.page.page.parse", lambda *_, **__: pytest.fail("the page was parsed"))
    assert wrapper.fields[0].rules[0].wien_class == name
    assert f"({name})" in wrapper.describe()
    assert wrapper.extract(Page(render(data(7)))) == {"rows": data(7)}


@pytest.mark.parametrize(
    ("name", "left_out"),
    [
        *((name, part) for name in ("HLRT", "HOCLRT", "N-HLRT") for part in ("head", "tail")),
        ("OCLR", "open"),
        ("HOCLRT", "open"),
    ],
)
def test_each_site_needs_what_its_class_adds(name, left_out):
    field, (render, data) = learned(name).fields[0], CLASSES[name]
    rule = field.rules[0]
    simpler = replace(rule, body=replace(rule.body, open="")) if left_out == "open" else replace(rule, **{left_out: ""})
    assert Wrapper([replace(field, rules=(simpler,))]).extract(Page(render(data(0)))) != {"rows": data(0)}


def test_a_closing_string_passes_over_false_openings():
    def render(rows):
        return "".join(f"[{row['bird']}={row['count']}] [x{n}=y{n}] [z{n}=w{n}];{n}" for n, row in enumerate(rows))

    examples = [Example(Page(render(sightings(n))), {"rows": sightings(n), "_complete": ["rows"]}) for n in (0, 4)]
    wrapper = unweave.learn(examples, method="delimiters")
    assert wrapper.fields[0].rules[0].body.close == ";"
    assert wrapper.extract(Page(render(sightings(7))), force=True) == {"rows": sightings(7)}


def test_rows_nest_to_any_depth():
    def regions(shift):
        return [{"region": f"Region {shift + n}", "sites": by_site(shift + n)} for n in range(2)]

    def render(rows):
        return "".join(f"<h2>{row['region']}</h2>{groups(row['sites'])}" for row in rows)

    wrapper = unweave.learn([Example(Page(render(regions(0))), {"rows": regions(0)})], method="delimiters")
    assert wrapper.extract(Page(render(regions(5)))) == {"rows": regions(5)}
