"""What the check and repair take as evidence, and what they do without it."""

import msgspec
import pytest
from click.testing import CliRunner
from msgspec.structs import replace
from shop import learn, page

import unweave
from unweave.cli import main
from unweave.wrapper.wrapper import loads

NAMES = ["Alder Kettle", "Birch Ladle", "Cedar Easel", "Elm Trowel", "Fir Whistle", "Gum Satchel", "Hazel Compass"]
MAKERS = ["Orrin Works", "Pellam", "Quay Mill", "Rook Supply", "Sable House", "Tern", "Umber Yard"]
SELLERS = ["Ash Holt", "Bay Orr", "Cole Vane", "Dale Moss", "Eve Rook", "Finn Lane", "Gail Frost"]
ITEM = '<article class="item"><h1 class="name">{name}</h1><p class="price">{price}</p></article>'


def values(n):
    return {"name": NAMES[n], "price": f"${n + 11}.50", "maker": MAKERS[n], "seller": SELLERS[n]}


def site(markup, numbers=range(7)):
    return [page(markup.format(n=n, dearer=f"${n + 31}.25", next=f"${n + 12}.50", **values(n))) for n in numbers]


def wrapper_of(markup, *names):
    pages = site(markup)
    return unweave.learn([unweave.Example(pages[n], {name: values(n)[name] for name in names}) for n in (0, 1)], pages)


def evidence(report, name):
    return "; ".join(next(field for field in report.fields if field.name == name).evidence)


WRAPPER = wrapper_of(ITEM, "name", "price")
KNOWN = [WRAPPER.extract(one) for one in site(ITEM)]
BY_CLASS = ITEM.replace('"price">{price}', '"cost">{price}')


@pytest.mark.parametrize(
    ("markup", "sign"),
    [
        ('<aside><p class="price">{dearer}</p></aside>' + BY_CLASS, "sidebar"),
        (BY_CLASS.replace("</h1>", '</h1><del><p class="price">{dearer}</p></del>'), "struck"),
        (BY_CLASS.replace("</h1>", '</h1><p class="price">{dearer}</p>'), "stand elsewhere"),
    ],
)
def test_a_like_value_from_another_place_is_flagged(markup, sign):
    report = WRAPPER.check(site(markup))
    assert report.broken == ["price"]
    assert sign in evidence(report, "price")
    mended = unweave.repair(WRAPPER, site(markup), KNOWN)
    assert [mended.extract(one) for one in site(markup)] == KNOWN
    assert mended.check(site(markup)).broken == []


@pytest.mark.parametrize("former", ["", "<del>{price}</del>"])
def test_prices_that_have_changed_are_no_fault(former):
    pages = site(ITEM.replace("{price}</p>", "{dearer}</p>" + former))
    assert WRAPPER.check(pages).broken == []
    assert unweave.repair(WRAPPER, pages, KNOWN).fields == WRAPPER.fields


def test_a_field_that_moved_to_a_sidebar_and_is_still_right_passes():
    assert WRAPPER.check(site(ITEM.replace("<p", "<aside><p").replace("</p>", "</p></aside>"))).broken == []


def test_a_value_under_another_caption_is_flagged_on_pages_never_seen():
    maker, seller = '<dt>Maker</dt><dd class="fact">{maker}</dd>', '<dt>Seller</dt><dd class="fact">{seller}</dd>'
    rule = {"kind": "select", "find": [{"go": "find", "css": "dd.fact"}]}
    wrapper = loads(msgspec.json.encode({"format": 1, "fields": [{"name": "maker", "rules": [rule]}]})).with_profile_of(
        site(f"<dl>{maker}{seller}</dl>", range(3))
    )
    assert "caption" in evidence(report := wrapper.check(site(f"<dl>{seller}{maker}</dl>", range(3, 7))), "maker")
    assert report.broken == ["maker"]
    assert wrapper.check(site(f"<dl>{maker.replace('Maker', 'Made by')}{seller}</dl>", range(3, 7))).broken == []


@pytest.mark.parametrize(
    ("markup", "barrier"),
    [
        ("<h1>Sign in</h1><form><input name=user value={n}></form>", "login"),
        ('<h1>Kirjaudu</h1><form action="/{n}"><input name=u><input type="password"></form>', "login"),
        ("<h1>Access denied</h1><p>Reference {n}</p>", "error"),
        ("<h1>Back soon</h1><p>We are updating this page.</p><!-- {n} -->", "notice"),
    ],
)
def test_a_login_a_block_or_a_notice_is_no_redesign(markup, barrier):
    report = WRAPPER.check(site(markup))
    assert (report.barriers, report.broken, report.changed) == ({barrier: 7}, [], False)


def test_a_redesign_with_a_login_box_is_a_redesign():
    report = WRAPPER.check(site('<form><input type="password"></form><h1>{name}</h1><b>{price}</b>'))
    assert (report.barriers, report.changed) == ({}, True)


@pytest.mark.parametrize("command", ["check", "extract"])
def test_the_commands_advise_a_cookie_for_login_pages_and_no_repair(tmp_path, command):
    WRAPPER.save(tmp_path / "site.json")
    (tmp_path / "item.html").write_text(page("<h1>Sign in</h1>").source)
    result = CliRunner().invoke(main, [command, str(tmp_path / "site.json"), str(tmp_path / "item.html")])
    assert result.exit_code == 1
    assert "login form" in result.output
    assert "repair" not in result.output


def test_pages_that_show_only_a_notice_change_nothing():
    mended = unweave.repair(WRAPPER, site("<h1>Back soon</h1><aside>{name} <b>{next}</b></aside>"), KNOWN)
    assert mended.dumps() == WRAPPER.dumps()
    assert [notice.field for notice in mended.notices if notice.serious] == ["name", "price"]


@pytest.mark.parametrize(
    "rest",
    [
        '<p>Others bought: <b class="amount">{other}</b></p>',
        '<p><del class="amount">{price}</del> <b>{dearer}</b></p>',
    ],
    ids=["met by chance", "struck out"],
)
def test_a_rule_is_kept_unless_the_new_one_gives_the_known_values(rest):
    others = ["$11.50", "$12.50", "$70.00", "$71.00", "$72.00", "$73.00", "$74.00"]
    pages = [site("<h1>{name}</h1>" + rest.replace("{other}", other), [n])[0] for n, other in enumerate(others)]
    mended = unweave.repair(WRAPPER, pages, KNOWN)
    assert mended.fields[1].rules == WRAPPER.fields[1].rules
    assert [(notice.field, "known values" in notice.text) for notice in mended.notices if notice.serious] == [
        ("price", True)
    ]
    assert mended.extract(pages[3]) == {"name": NAMES[3], "price": None}
    assert [mended.extract(one) for one in site(ITEM)] == KNOWN


def test_a_relearned_field_loses_its_old_doubt_and_a_kept_one_does_not():
    doubted = unweave.Wrapper([replace(field, doubt="Seen once.") for field in WRAPPER.fields], WRAPPER.templates)
    assert unweave.repair(doubted, site(BY_CLASS), KNOWN).doubts == {"name": "Seen once."}


def test_one_known_value_in_two_places_that_differ_elsewhere_is_doubted():
    pages = site(BY_CLASS + '<p class="offer">{price}</p>', [0]) + site(BY_CLASS + '<p class="offer">{dearer}</p>', [1])
    assert "differ" in unweave.repair(WRAPPER, pages, KNOWN[:1]).doubts["price"]


def listing(row):
    return page("".join(row.format(n=n, dearer=f"${n + 31}.25", **values(n)) for n in range(7)))


CARD = '<div class="card"><a href="/item/{n}">{name}</a> <span class="by">{maker}</span></div>'
ROWS = [{"name": NAMES[n], "maker": MAKERS[n], "link": f"/item/{n}"} for n in range(7)]
TABLE = unweave.learn([unweave.Example(listing(CARD), {"rows": ROWS[:2]})])


def test_a_column_whose_values_all_changed_is_found_beside_the_others_and_doubted():
    tiles = listing('<section class="tile"><h3><a href="/p/{n}">{name}</a></h3><em>{maker}</em></section>')
    mended = unweave.repair(TABLE, [tiles], [{"rows": ROWS}])
    assert mended.extract(tiles) == {"rows": [row | {"link": f"/p/{n}"} for n, row in enumerate(ROWS)]}
    assert list(mended.doubts) == ["rows.link"]


@pytest.mark.parametrize(
    "row",
    [
        '<section class="tile"><h3>{name}</h3><em>{maker}</em></section>',
        '<div class="card"><a>{name}</a> <span class="by">{maker}</span></div>',
    ],
    ids=["in a new design", "in the old one"],
)
def test_a_column_that_is_gone_leaves_the_others(row):
    mended = unweave.repair(TABLE, [listing(row)], [{"rows": ROWS}])
    assert mended.extract(listing(row)) == {"rows": [one | {"link": None} for one in ROWS]}
    assert mended.check([listing(row)]).broken == [n.field for n in mended.notices if n.serious] == ["rows.link"]


def test_a_columns_failed_conversions_are_not_charged_to_a_field_of_the_same_name():
    def offers(price, first, second):
        rows = f'<li class="offer"><b>Tern</b> <i>{first}</i></li><li class="offer"><b>Vetch</b> <i>{second}</i></li>'
        return f'<p class="price">{price}</p><ul>{rows}</ul>'

    record = {"price": 9.5, "offers": [{"shop": "Tern", "price": 1.25}, {"shop": "Vetch", "price": 2.25}]}
    wrapper = learn((offers("$9.50", "$1.25", "$2.25"), record), types={"price": "money", "offers.price": "money"})
    assert wrapper.check(page(offers(f"${n}.50", "ask", "call us")) for n in range(1, 6)).broken == ["offers.price"]


def test_what_the_wrapper_lacks_scores_nothing():
    truth = {"rows": [row | {"seller": "Ash Holt"} for row in ROWS], "heading": "Tools", "note": None}
    scores = {name: score.f1 for name, score in unweave.score(TABLE, [(listing(CARD), truth)]).items()}
    assert scores == {"rows.name": 1, "rows.maker": 1, "rows.link": 1, "rows.seller": 0, "heading": 0}
