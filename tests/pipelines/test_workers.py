"""Local workers, both forked and started afresh as on Windows and macOS."""

import ntpath
import os
import threading

import pytest

import unweave
from unweave.run import engines, stream
from unweave.run.engines import Engine
from unweave.run.tasks import Crashed
from unweave.sinks import places


@pytest.fixture(params=["forked", "afresh"])
def engine(request, monkeypatch):
    if request.param == "afresh":
        monkeypatch.setattr(threading, "active_count", lambda: 2)
    return Engine("local", 2)


def test_results_come_in_order_and_only_the_deadly_task_is_lost(engine):
    def work(factor, number):
        return os._exit(1) if number == 7 else factor * number

    results = list(engine.map(work, 10, range(30)))
    assert results == [Crashed(7) if number == 7 else 10 * number for number in range(30)]


def test_a_task_whose_worker_dies_once_is_done_again(engine, tmp_path):
    def work(mark, number):
        if number == 3 and not os.path.exists(mark):
            open(mark, "w").close()
            os._exit(1)
        return number

    assert list(engine.map(work, str(tmp_path / "died"), range(12))) == list(range(12))


def test_pages_on_another_drive_than_the_output_keep_their_whole_path(monkeypatch):
    monkeypatch.setattr(places.os, "path", ntpath)
    assert places._route("D:\\out", "C:\\work", "pages") == "C:/work/pages/"


def test_the_pools_threads_have_ended_when_the_next_workers_start():
    """Or those could not be forked, and a task that only a fork can run would count as deadly."""
    before = threading.active_count()
    for _ in range(20):
        assert list(Engine("local", 2).map(pow, 2, range(9))) == [2**number for number in range(9)]
        assert threading.active_count() == before


def test_a_short_run_starts_no_workers_unasked(monkeypatch):
    wrapper = unweave.learn([unweave.Example("<h1>Lamp</h1>", {"title": "Lamp"})])
    monkeypatch.setattr(stream, "_WORTH_WORKERS", 1000)
    monkeypatch.setattr(engines, "cores", lambda: 4)
    monkeypatch.delattr(Engine, "map")
    records = unweave.extract(wrapper, [f"<h1>Lamp {n}</h1>" for n in range(200)], engine="local")
    assert [record["title"] for record in records] == [f"Lamp {n}" for n in range(200)]
