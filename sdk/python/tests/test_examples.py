import re
from pathlib import Path

import on_ray
import pytest
import ray
import train

DOCS = Path(__file__).parents[3] / "docs"


def test_a_local_ray_counts_what_one_process_does():
    ray.init(address="local", num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1")
    ray.cloudpickle.register_pickle_by_value(on_ray)
    try:
        wins = on_ray.tally(2)
    finally:
        ray.shutdown()
    assert sorted(wins.elements()) == sorted(on_ray.winner(seed, 3600) for seed in range(2))
    assert "nobody" not in wins


def test_a_short_training_beats_attack_move():
    assert train.win_rate(train.train(rounds=1), games=40) > 0.7 > train.win_rate(train.attack_move, games=40)


@pytest.mark.parametrize("page", ["python.md", "rl.md"])
def test_the_guides_programs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text(), re.S | re.M)
    assert blocks
    exec("\n".join(blocks), {})
