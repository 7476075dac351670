"""A real dask.distributed cluster of worker processes on loopback gives a local run's results."""

import json
import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster
from PIL import Image

import lglg
from lglg.evaluation import datasets, evaluate
from synthetic import name, picture


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def folder(tmp_path):
    for person in range(5):
        for role, take in [("gallery", 0), ("probes", 1), ("probes", 2)]:
            (tmp_path / role / name(person)).mkdir(parents=True, exist_ok=True)
            Image.fromarray(picture(person, take)).save(
                tmp_path / role / name(person) / f"{take}.png"
            )
    (tmp_path / "gallery" / name(0) / "broken.png").write_bytes(b"")
    return tmp_path


def kill_a_worker(client):
    os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)


def test_extraction(client):
    images = np.array([picture(seed) for seed in range(150)], np.float32)
    glg = lglg.GLG()
    np.testing.assert_array_equal(glg.transform(images, client=client), glg.transform(images))
    images[99, 0, 0] = np.nan
    with pytest.raises(lglg.ImageError, match="image 99 holds NaN"):
        glg.transform(images, client=client)


@pytest.mark.parametrize("method", [lglg.Method(), lglg.Method("go-pca", height=16, width=16)])
def test_enrolment_with_a_worker_killed_halfway(method, client, tmp_path):
    client.wait_for_workers(2)

    def images(kill):
        for seed in range(700):
            if kill and seed == 350:
                kill_a_worker(client)
            yield picture(seed)

    for file, cluster in (("local", None), ("remote", client)):
        gallery = lglg.Gallery(method, crops=True, client=cluster)
        gallery.enroll(images(kill=cluster is not None), map(name, range(700)))
        gallery.save(tmp_path / file)
    assert (tmp_path / "remote").read_bytes() == (tmp_path / "local").read_bytes()


def test_evaluation_with_a_worker_killed_halfway(client, folder):
    client.wait_for_workers(2)
    protocol = datasets.from_folders(folder / "gallery", folder / "probes", crops=True)
    methods = {str(block): lglg.Method("lglg-wpca", block=block) for block in range(10, 22)}

    def killing(jobs, _):
        for index, job in enumerate(jobs):
            if index == len(jobs) // 2:
                kill_a_worker(client)
            yield job

    remote = evaluate(protocol, methods, client=client, progress=killing)
    local = evaluate(protocol, methods)
    assert remote.unusable == local.unusable != {}
    for ours, expected in zip(remote.results, local.results, strict=True):
        np.testing.assert_allclose(ours.scores.values, expected.scores.values, atol=1e-5)


def test_commands(client, folder, command):
    remote = ["--scheduler", client.scheduler.address]
    results = [
        command("enroll", file, "gallery", "--crops", *where, cwd=folder)
        for file, where in (("local", []), ("remote", remote))
    ]
    assert [result.returncode for result in results] == [1, 1]
    assert results[0].stderr == results[1].stderr
    assert (folder / "remote").read_bytes() == (folder / "local").read_bytes()

    sweep = ["sweep", "--gallery", "gallery", "--probes", "probes", "--crops", "--json"]
    lines = command(*sweep, "--vary", "block=12,15", *remote, cwd=folder).stdout.splitlines()
    assert [json.loads(line)["rank1"] for line in lines] == [1, 1]
