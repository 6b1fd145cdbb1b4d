"""Jobs on several processes and on Ray give the output of one process, whatever is killed."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.slow

SHARDS = 80
LOOPBACK = {"127.0.0.1", "::ffff:127.0.0.1", "::1"}


@pytest.fixture
def job(annotate, tmp_path):
    """The arguments of a job of many shards, and its output when one process runs it."""
    text = "she gave the plan up.\n\nher bank closed."
    rows = ({"id": i, "text": f"{i} {text} " * (15 + i % 7)} for i in range(2 * SHARDS))
    (path := tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    arguments = [path, "--format", "jsonl", "--shard-size", "1000"]
    return arguments, annotate(*arguments)[1].encode()


def start(*arguments, **options):
    return psutil.Popen([sys.executable, "-m", "spacy_wsd", "annotate", *arguments], **options)


def wait_for(condition, process):
    deadline = time.monotonic() + 600
    while not (found := condition()):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_a_killed_job_resumes_on_two_processes(annotate, job, tiny_model, tmp_path):
    (arguments, expected), folder = job, tmp_path / "out"
    process = start(*arguments, "--model", tiny_model, "--output-dir", folder)
    wait_for(lambda: len(list(folder.glob("part-*"))) >= 3, process)
    process.kill()
    process.wait()
    done = {path: path.stat().st_mtime_ns for path in folder.glob("part-*")}
    assert len(done) < SHARDS
    assert annotate(*arguments, "--output-dir", folder, "--workers", 2)[0] == 0
    marker, *shards = sorted(folder.iterdir())
    assert marker.name == "_SUCCESS"
    assert b"".join(path.read_bytes() for path in shards) == expected
    assert done == {path: path.stat().st_mtime_ns for path in done}


@pytest.fixture
def ray(monkeypatch):
    """Ray on loopback, with a folder of its own. That needs a short path, for its sockets."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        monkeypatch.setenv("RAY_TMPDIR", folder)
        monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        import ray.cluster_utils

        yield ray


def test_a_local_ray_serves_no_statistics_and_outlives_a_death_at_the_start(ray, tmp_path):
    from spacy_wsd.jobs import cluster

    def start_worker():
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return str.encode

    size = cluster.connect("local", workers=1, gpus=0)
    try:
        commands = " ".join(" ".join(child.cmdline()) for child in psutil.Process().children())
        with cluster.RayPool(start_worker, size, gpus=0) as pool:
            assert list(pool.map(pool.work, "abc", timeout=600)) == [b"a", b"b", b"c"]
    finally:
        cluster.disconnect()
    assert (tmp_path / "died").exists()
    assert "gcs_server" in commands
    assert "UsageStatsHead" not in commands


def test_the_driver_needs_no_gpu_and_names_the_model_for_any_folder(
    cli, tiny_model, tmp_path, monkeypatch
):
    jobs = []

    def on_ray(remote, shards, **options):
        jobs.append(remote.job)
        return (b"" for _ in shards)

    monkeypatch.setattr(sys.modules["spacy_wsd.cli.annotate"], "on_ray", on_ray)
    monkeypatch.chdir(Path(tiny_model).parent)
    (tmp_path / "a.txt").write_text("by the river")
    options = "--model", Path(tiny_model).name, "--ray", "--gpu-id", 99
    assert cli("annotate", tmp_path, *options)[0] == 0
    assert [(job.model, job.gpu_id) for job in jobs] == [(tiny_model, 99)]


@pytest.fixture
def two_nodes(ray, tmp_path, monkeypatch):
    """The address, and each node's raylet. A node has its own working folder and empty cache."""
    from spacy_wsd.jobs.cluster import without_usage_server

    cluster, raylets = ray.cluster_utils.Cluster(), []
    try:
        for name, options in {"head": {"include_dashboard": False}, "second": {}}.items():
            (tmp_path / name).mkdir()
            with monkeypatch.context() as patch, without_usage_server():
                patch.chdir(tmp_path / name)
                patch.setenv("SPACY_WSD_CACHE", str(tmp_path / name / "cache"))
                node = cluster.add_node(num_cpus=1, **options)
            raylets.append(psutil.Process(node.all_processes["raylet"][0].process.pid))
        yield cluster.address, raylets
    finally:
        cluster.shutdown()


def worker_of(raylet, doing):
    """Ray names a process for its actor, and for the method that runs."""
    for child in raylet.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "".join(child.cmdline()).strip().endswith(f"RayWorker{doing}"):
                return child
    return None


@pytest.mark.skipif(
    not os.environ.get("SPACY_WSD_TWO_NODES"),
    reason="takes over a minute: set SPACY_WSD_TWO_NODES=1",
)
def test_ray_outlives_a_worker_that_dies_at_its_start_and_a_lost_node(
    job, two_nodes, tiny_model, tmp_path
):
    (arguments, expected), (address, (head, second)) = job, two_nodes
    lines = Path(arguments[0]).read_bytes().splitlines(keepends=True)
    model, output = Path(tiny_model), tmp_path / "out.jsonl"
    options = "--model", model.name, "--input-format", "jsonl", "--ray-address", address

    def answered():
        return output.read_bytes().count(b"\n")

    with ExitStack() as stack:
        stdout = stack.enter_context(output.open("wb"))
        process = start(
            *arguments[1:], *options, cwd=model.parent, stdin=subprocess.PIPE, stdout=stdout
        )
        stack.callback(lambda: process.poll() is None and process.kill())
        process.stdin.write(b"".join(lines[:20]))
        process.stdin.flush()
        wait_for(lambda: worker_of(head, ".start"), process).kill()
        wait_for(lambda: answered() == 20, process)
        wait_for(lambda: len(list(tmp_path.glob("*/cache/int8/*.onnx"))) == 2, process)
        worker = wait_for(lambda: worker_of(second, ""), process)  # It has started.
        addresses = {connection.laddr.ip for connection in worker.net_connections()}
        assert addresses
        assert addresses <= LOOPBACK
        worker.suspend()  # So the node is lost with a shard in hand.
        process.stdin.write(b"".join(lines[20:60]))
        process.stdin.flush()
        time.sleep(2)
        assert answered() < 60
        for part in (second, *second.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                part.kill()
        process.communicate(b"".join(lines[60:]), timeout=600)
    assert process.returncode == 0
    assert output.read_bytes() == expected
