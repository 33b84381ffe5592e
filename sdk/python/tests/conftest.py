import json
import os
import subprocess

import pytest


@pytest.fixture
def command(tmp_path):
    """Start the `tercio` command, which TERCIO names. Return a function that waits for a field of its output."""
    processes = []

    def start(*arguments):
        environment = os.environ | {"TERCIO_HOME": str(tmp_path)}
        line = [os.environ["TERCIO"], *map(str, arguments), "--json"]
        process = subprocess.Popen(line, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True)
        processes.append(process)
        return lambda key: next(it[key] for it in map(json.loads, process.stdout) if key in it)

    yield start
    for process in processes:
        process.kill()
        process.communicate()
