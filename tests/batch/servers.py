"""A Dask cluster and an S3 server of our own, as processes that listen on 127.0.0.1 only."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

HOST = "127.0.0.1"
ROOT = Path(__file__).parents[2]


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def running(module, *arguments):
    """With the tests' own modules on its path. What it has started ends with it."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    path = os.pathsep.join(map(str, (ROOT / "src", ROOT)))
    process = psutil.Popen(command, env=os.environ | {"PYTHONPATH": path}, **quiet)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()


@contextmanager
def cluster(folder, workers=2):
    """Yield the address of a scheduler, once its workers have joined."""
    from distributed import Client

    file = Path(folder, "scheduler.json")
    shared = "--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0"
    shared += "--scheduler-file", file
    with ExitStack() as stack:
        stack.enter_context(running("dask", "scheduler", "--port", 0, *shared))
        own = "--nworkers", workers, "--nthreads", 1, "--local-directory", folder
        stack.enter_context(running("dask", "worker", *own, *shared))
        address = json.loads(eventually(lambda: file.exists() and file.read_bytes()))["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address


def s3_environment(port, folder):
    """Dummy keys, and no way to anything but our own server."""
    return {
        "AWS_ENDPOINT_URL": f"http://{HOST}:{port}",
        "AWS_ENDPOINT_URL_S3": f"http://{HOST}:{port}",
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": str(Path(folder, "none")),
        "AWS_SHARED_CREDENTIALS_FILE": str(Path(folder, "none")),
        "FSSPEC_CONFIG_DIR": str(Path(folder, "none")),
        "NO_PROXY": HOST,
        "no_proxy": HOST,
    }


@contextmanager
def s3_server(port):
    def answers():
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    with running("moto.server", "-H", HOST, "-p", port):
        eventually(answers)
        yield
