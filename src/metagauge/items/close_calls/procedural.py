"""Procedures: what comes of running one for more steps than can be followed."""

from metagauge.items.close_calls.call import Band, CloseCall, Count, shared_threshold, spread
from metagauge.items.rng import Rng

MODULUS = 1_000_003
"""A prime. Each multiplier is a primitive root of it, so no run below comes round again."""
MULTIPLIERS = (314_160, 577_222, 618_038, 693_149)


def queues(rng: Rng, band: Band) -> CloseCall:
    room, scale = rng.integer(3, 10), spread(rng, 60, 4)

    def draw() -> Count:
        start, multiplier = rng.integer(1000, MODULUS - 1), rng.pick(MULTIPLIERS)
        steps, arrivals = rng.integer(scale, scale * 3 // 2) * 10, rng.integer(51, 60)
        x, waiting, dropped = start, 0, 0
        for _ in range(steps):
            x = x * multiplier % MODULUS
            if x % 100 >= arrivals:
                waiting -= waiting > 0
            elif waiting < room:
                waiting += 1
            else:
                dropped += 1
        setting = (
            f"A queue starts empty and has room for {room} jobs. Start with x = {start} and repeat"
            f" {steps:,} times: set x to ({multiplier} * x) mod {MODULUS}; if x mod 100 is below"
            f" {arrivals}, a job arrives, and is dropped if the queue is full; otherwise one"
            " waiting job, if there is any, leaves."
        )
        return Count(setting, dropped)

    ask, fact = "Are more than {:,} jobs dropped?", "Exactly {:,} jobs are dropped."
    return shared_threshold(rng, band, f"room-{room}", draw, ask, fact)


def lockers(rng: Rng, band: Band) -> CloseCall:
    least_full, scale = rng.integer(8, 14) * 5, spread(rng, 150, 4)

    def draw() -> Count:
        start, multiplier = rng.integer(1000, MODULUS - 1), rng.pick(MULTIPLIERS)
        size = rng.integer(scale, scale * 3 // 2)
        parcels = size * rng.integer(least_full, least_full + 15) // 100
        x, taken, moves = start, bytearray(size), 0
        for _ in range(parcels):
            x = x * multiplier % MODULUS
            at = x % size
            while taken[at]:
                at, moves = (at + 1) % size, moves + 1
            taken[at] = 1
        setting = (
            f"A ring has {size:,} empty lockers, numbered from 0. Start with x = {start}. For each"
            f" of {parcels:,} parcels: set x to ({multiplier} * x) mod {MODULUS}; go to locker x"
            f" mod {size}; while the locker is taken, move on to the next; leave the parcel there."
        )
        return Count(setting, moves)

    ask, fact = "Do you move on more than {:,} times in all?", "You move on {:,} times."
    return shared_threshold(rng, band, f"from-{least_full}-percent", draw, ask, fact)
