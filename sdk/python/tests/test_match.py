import copy
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import bot
import numpy as np
import pandas as pd
import pytest

import tercio
from tercio import Flag, Fog, Tile

ROOT = Path(__file__).parents[3]
BOTS = [{"bot": "normal"}, {"bot": "normal"}]


def test_a_view_has_fog_and_the_whole_has_none():
    match = tercio.Match(seed=7)
    world, hall = match.world(), match.units("hall", own=True)
    x, y = hall.positions[0].astype(int)
    assert match.fog().shape == match.terrain().shape == (world["height"], world["width"])
    assert match.fog()[y, x] == Fog.VISIBLE and (match.fog() == Fog.UNEXPLORED).any()
    assert (match.terrain() == Tile.TREE).any() and hall.has(Flag.BUILDING).all()
    assert len(match.units("hall")) == 1 and len(match.view(None).units("hall")) == 2
    assert match.unit(match.view(1).units("hall", own=True).ids[0]) is None
    assert pd.DataFrame(match.units().columns()).query("owners == 0").shape[0] == len(match.units(own=True))


def test_an_order_runs_in_the_next_turn_and_a_refusal_is_an_event():
    match = tercio.Match(seed=7)
    worker = match.units("worker", own=True)[0]
    goal = worker.positions[0] + (0, 2)
    match.order("move", worker, to=goal)
    match.order("train", match.units("hall", own=True), unit="pikeman")
    match.step()
    assert [it["event"] for it in match.events()] == ["refused"]
    match.step(20)
    assert np.allclose(match.unit(worker.ids[0])["position"], goal, atol=0.5)


def test_a_long_step_gives_the_events_of_its_short_ones_and_the_outcome_keeps_the_enemys_secrets():
    slow = tercio.Match(seed=7, army=10, seats=[{}, {"bot": "hard"}])
    slow.order("attack_move", slow.units(own=True), to=slow.world()["starts"][1])
    quick, events = slow.clone(), []
    for _ in range(700):
        slow.step()
        events += slow.events()
    quick.step(700)
    assert quick.events() == events and 0 < len(events) < len(quick.view(None).events())
    assert [bool(it["statistics"]) for it in quick.outcome["seats"]] == [True, False]


@pytest.mark.parametrize("duplicate", [tercio.Match.clone, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_goes_on_alike_with_its_bot_and_its_waiting_orders_but_by_itself(duplicate):
    match = tercio.Match(seed=7)
    match.step(600)
    match.order("train", match.units("hall", own=True), unit="worker")
    twin, rebel = duplicate(match), duplicate(match)
    rebel.order("move", rebel.units("worker", own=True), to=(80, 80))
    for each in (match, twin, rebel):
        each.step(600)
    assert match.hash == twin.hash != rebel.hash


def test_a_replay_verifies_seeks_resumes_and_fills_tables(tmp_path):
    match = tercio.Match(seed=7, seats=BOTS, seconds=60)
    match.step(10_000)
    path = match.save_replay(tmp_path / "a.tercio")
    verdict = tercio.verify(path)
    assert verdict and verdict.hash == match.hash and verdict.outcome["end"] == "time_limit"

    replay = tercio.Replay(path)
    commands, statistics = pd.DataFrame(replay.commands()), pd.DataFrame(replay.statistics(every=20))
    assert set(commands.query("do == 'train' and name == 'worker'").seat) == {0, 1}
    assert list(statistics.query("seat == 1").second) == [0, 20, 40, 60]
    assert statistics.gold.iloc[-1] == match.player(1)["gold"]
    replay.seek(100)
    assert tercio.Match.resume(path, 100).hash == replay.hash

    path.write_bytes(path.read_bytes()[:-200])
    assert not tercio.verify(path)


def test_a_replay_of_the_first_release_verifies():

    assert tercio.verify(ROOT / "replays/corpus/alone.tercio")


def test_a_custom_game_shows_its_widgets():
    match = tercio.Match(custom="tower_defence", options={"difficulty": "hard"}, seats=[{}])
    match.step(20)
    assert "scoreboard" in {it["widget"] for it in match.widgets()}


@pytest.mark.parametrize(
    ("attempt", "error", "cause"),
    [
        (lambda: tercio.Match(sede=1), ValueError, "sede"),
        (lambda: tercio.Match(seed=object()), TypeError, "object"),
        (lambda: tercio.Match(map="absent.tmx"), ValueError, "absent.tmx"),
        (lambda: tercio.Match.join("hello"), ValueError, "invitation"),
        (lambda: tercio.Replay("absent.tercio"), FileNotFoundError, "absent.tercio"),
        (lambda: tercio.Match().save_replay(__file__ + "/a.tercio"), OSError, "a.tercio"),
        (lambda: tercio.Replay(__file__), ValueError, "replay"),
        (lambda: tercio.Match().units("wroker"), ValueError, "wroker"),
        (lambda: tercio.Match().view(9).units(), ValueError, "no seat 9"),
        (lambda: tercio.Match().order("move", 0, to=(1e9, 0)), ValueError, "not a place"),
        (lambda: tercio.Match(seats=BOTS).player(), tercio.StateError, "no seat"),
        (lambda: tercio.Match.host().clone(), tercio.StateError, "local"),
        (lambda: tercio.Match().__setstate__(b"junk"), ValueError, "."),
    ],
)
def test_a_slip_raises_an_exception_that_names_it(attempt, error, cause):
    with pytest.raises(error, match=cause):
        attempt()


def test_a_wrong_password_is_a_network_error():
    with tercio.Match.host(password="open sesame") as host, pytest.raises(tercio.NetworkError, match="password"):
        tercio.Match.join(host.invitation, password="please")


def test_an_order_raises_while_another_player_loads():
    with tercio.Match.host(ready=False) as host, tercio.Match.join(host.invitation):
        host.request("ready")
        while host.seed is None:
            host.poll()
        with pytest.raises(tercio.StateError, match="not playing"):
            host.order("resign")


@pytest.mark.parametrize("match", ["tercio.Match(seats=[{}, {}])", "tercio.Match.host()"])
def test_ctrl_c_interrupts_a_long_run_and_a_wait(match):
    program = f"import tercio; match = {match}; print(flush=True); match.step(10**12)"
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]


@pytest.mark.parametrize("sync", ["lockstep", "rollback", "state"])
def test_a_bot_plays_the_commands_bot_through_a_relay_and_ends_on_its_hash(command, sync):
    relay = command("relay", "--listen", "127.0.0.1:0", "--referee")("invite")
    with tercio.Match.host(relay=relay, name="Python", seconds=4, sync=sync) as match:
        rival = command("join", match.invitation, "--bot")
        bot.play(match)
        assert not match.units("worker", own=True).has(Flag.IDLE).any()
        assert match.hash == rival("final_hash")
