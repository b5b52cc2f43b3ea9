"""Extracts and learns on a two-node Ray cluster. At a line on standard input, it kills the worker that is stuck."""

import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

os.environ["RAY_AUTH_TOKEN"] = os.urandom(32).hex()

import ray
from ray.cluster_utils import Cluster

import unweave
from unweave.api.batch import learn_sites
from unweave.run.cluster import PRIVATE_NODE, kept_private


def kill_stuck_worker(raylets):
    sys.stdin.readline()
    lists = (path for raylet in raylets for path in Path(f"/proc/{raylet}/task").glob("*/children"))
    for worker in [child for path in lists for child in path.read_text().split()]:
        for descriptor in Path(f"/proc/{worker}/fd").iterdir():
            with suppress(FileNotFoundError):
                if os.readlink(descriptor).endswith(".html (deleted)"):
                    os.kill(int(worker), signal.SIGKILL)
                    print("killed", flush=True)
                    return
    print("no worker was stuck", flush=True)


with kept_private():
    cluster = Cluster()
    try:
        nodes = [cluster.add_node(num_cpus=1, **PRIVATE_NODE) for _ in range(2)]
        raylets = [node.all_processes["raylet"][0].process.pid for node in nodes]
        threading.Thread(target=kill_stuck_worker, args=(raylets,), daemon=True).start()
        unweave.extract("book.json", sys.argv[1:], engine="ray", address=cluster.address).save("ray/", shard_size=50)
        ray.init(cluster.address, logging_level="ERROR")
        learn_sites("sites", "ray-wrappers", engine="ray")
        print(sum(node["Alive"] for node in ray.nodes()), "nodes")
    finally:
        ray.shutdown()
        cluster.shutdown()
