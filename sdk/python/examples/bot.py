"""A bot that mines, trains soldiers and attacks. With an invitation it plays online, and else the easy bot."""

import sys

import numpy as np

import tercio
from tercio import Flag


def build(view: tercio.View, unit: str) -> None:
    """Have a worker build on the first free site around the hall, unless one is being built."""
    workers, halls = view.units("worker", own=True), view.units("hall", own=True)
    orders = [order["do"] for id in workers.ids for order in (view.unit(id) or {}).get("orders", [])]
    if len(workers) and len(halls) and not {"build", "construct"} & set(orders):
        for angle in np.linspace(0, 4 * np.pi, 48):
            site = halls.positions[0] + (8 + angle / 2) * np.array([np.cos(angle), np.sin(angle)])
            if view.building_refusal(unit, site) is None:
                view.order("build", workers[0], unit=unit, to=site)
                return


def think(view: tercio.View) -> None:
    """Give one second's orders."""
    me, workers, mines = view.player(), view.units("worker", own=True), view.units("mine")
    if len(mines):
        view.order("mine", workers[workers.has(Flag.IDLE)], target=mines.ids[0])
    if me["supply_limit"] - me["supply_used"] < 4:
        build(view, "farm")
    elif len(view.units("barracks", own=True)) < 2:
        build(view, "barracks")
    for id in view.units("barracks", own=True).ids:
        if not (view.unit(id) or {}).get("jobs"):
            view.order("train", id, unit="pikeman")

    soldiers = view.units("pikeman", own=True)
    idle = soldiers[soldiers.has(Flag.IDLE)]
    if len(soldiers) >= 8:
        known = [it["position"] for it in view.things()["remembered"] if it["owner"] not in (tercio.NOBODY, view.seat)]
        start = view.world()["starts"][1 if view.seat == 0 else 0]
        view.order("attack_move", idle, to=known[0] if known else start)


def play(match: tercio.Match) -> None:
    """Think once a second to the end."""
    while match.step(10):
        think(match)


if __name__ == "__main__":
    seats: list[tercio.Seat] = [{"name": "Python"}, {"bot": "easy"}]
    online = len(sys.argv) > 1
    with tercio.Match.join(sys.argv[1], name="Python") if online else tercio.Match(seats=seats, seconds=1800) as match:
        play(match)
        print(f"After {match.seconds:.0f} s the winner is team {match.outcome['winner']}, on the hash {match.hash}")
