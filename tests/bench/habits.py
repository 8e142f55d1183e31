"""Simple rules laid over the club bot, and what each gains against two bots without it."""

import numpy as np

from tests.bench.tools import mean_and_interval
from ulti_core.bots.club.bidding import cards_in_play
from ulti_core.bots.club.doubling import Gains, parts_to_double
from ulti_core.bots.club.facts import can_keep_all_winners
from ulti_core.bots.club.player import play_or_speak
from ulti_core.bots.network.model import brains_for
from ulti_core.bots.table import Kind, Players, play_for_score, play_on_quickly, quick_decision, seat_all
from ulti_core.game.cores import on_cores
from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import NONE, Fault, Move, Part, Phase
from ulti_core.kernel.jit import Code, compiled, entry
from ulti_core.kernel.live import hands_of
from ulti_core.kernel.native import local, lowest
from ulti_core.kernel.payment import Payment
from ulti_core.kernel.state import Table
from ulti_core.kernel.turns import action, action_fault, apply_action, open_kontras, split_action, start
from ulti_core.rules import load_rules
from ulti_core.rules.contracts import PART_NAMES


class Habit(Code):
    OPEN_LOWEST = 0
    OVERCALL_LOWEST = 1
    BID_CLOSED = 2  # the highest closed contract with the same parts
    BID_CLOSED_AND_LOW = 3
    BID_OPEN = 4
    PAD_A_DURCHMARS = 5  # to the highest contract in the same strain
    PAD_WITH = 6
    ALWAYS_ROB = 7
    NEVER_ROB = 8
    NEVER_CONCEDE = 9
    ALWAYS_KONTRA = 10
    NEVER_KONTRA = 11
    ALWAYS_REKONTRA = 12
    NEVER_REKONTRA = 13


OF_A_PART = (Habit.PAD_WITH, Habit.ALWAYS_KONTRA, Habit.NEVER_KONTRA, Habit.ALWAYS_REKONTRA, Habit.NEVER_REKONTRA)


@compiled
def bid_instead(rules, board, habit, part, contract):
    meant, found = rules.contracts[contract], contract
    for other in range(rules.contract_count - 1, -1, -1):
        terms = rules.contracts[other]
        same_strain = terms.no_trump == meant.no_trump and terms.hearts == meant.hearts
        closed = same_strain and terms.parts == meant.parts and meant.face_up and not terms.face_up
        padded = same_strain and terms.parts & meant.parts == meant.parts and has(meant.parts, Part.DURCHMARS)
        one_more = same_strain and terms.face_up == meant.face_up and terms.parts == meant.parts | 1 << part
        if terms.rank <= board.rank:
            break
        if habit == (Habit.OVERCALL_LOWEST if board.calls else Habit.OPEN_LOWEST) or (
            habit == Habit.BID_CLOSED_AND_LOW and closed
        ):
            found = other
        if (
            (habit == Habit.BID_CLOSED and closed)
            or (habit == Habit.BID_OPEN and same_strain and terms.parts == meant.parts)
            or (habit == Habit.PAD_A_DURCHMARS and padded)
            or (habit == Habit.PAD_WITH and one_more and padded)
        ):
            return other
    return found


@compiled
def act(rules, brains, table, player, habit, part):
    board, seat = table.board, table.seats[table.board.turn]
    chosen = quick_decision(rules, brains, board, seat, player)
    move, argument = split_action(chosen)
    if board.phase == Phase.BID and move == Move.BID:
        return action(move, bid_instead(rules, board, habit, part, argument))
    if board.phase == Phase.CALL and board.declarer != seat.number and habit in (Habit.ALWAYS_ROB, Habit.NEVER_ROB):
        robs = habit == Habit.ALWAYS_ROB and action_fault(rules, board, seat, action(Move.TAKE_TALON, 0)) == Fault.NONE
        return action(Move.TAKE_TALON if robs else Move.PASS, 0)
    if move == Move.CONCEDE and habit == Habit.NEVER_CONCEDE:
        return play_or_speak(rules, brains[0], board, seat, player.mind.seed)
    always = Habit.ALWAYS_REKONTRA if seat.number == board.declarer else Habit.ALWAYS_KONTRA
    if move == Move.DONE and habit == always and has(open_kontras(rules, board, seat.number), part):
        return action(Move.KONTRA, part)
    if move == Move.KONTRA and habit == always + 1:
        wanted = parts_to_double(
            rules, brains[0], board, seat, player.mind.seed, open_kontras(rules, board, seat.number), local(Gains)
        )
        return action(Move.KONTRA, lowest(wanted & ~(1 << part))) if wanted & ~(1 << part) else action(Move.DONE, 0)
    return chosen


@entry
def gains_of(rules, brains, habits, first, gains):
    """By deal, habit and seat."""
    table, players, score = local(Table), local(Players), local(Payment)
    for row in range(len(gains)):
        for place in range(-1, len(habits)):
            for lone in range(3 if place >= 0 else 1):
                start(rules, table, hands_of(rules, 1, first + row))
                seat_all(players, Kind.CLUB, 1, first + row)
                while place >= 0 and table.board.phase != Phase.OVER and table.board.plays < 4:
                    if table.board.turn == lone:
                        apply_action(
                            rules,
                            table,
                            act(rules, brains, table, players.seats[lone], habits[place, 0], habits[place, 1]),
                        )
                    else:
                        play_on_quickly(rules, brains, table, players, 1)
                play_for_score(rules, brains, table, players, score)
                if place >= 0:
                    gains[row, place, lone] += score.seats[lone]
                for seat in range(3 * (place < 0)):
                    for each in range(len(habits)):
                        gains[row, each, seat] = -score.seats[seat]


def habits(deals: int = 20_000, rules: str = "rablo"):
    """What one player gains a deal by a simple rule laid over the club bot; for the opening, a deal that it opens."""
    rules = load_rules(rules)
    parts = sorted({part for contract in rules.ladder for part in contract.values})
    tried = [(habit, part) for habit in Habit for part in (parts if habit in OF_A_PART else [0])]
    gains = np.zeros((deals, len(tried), 3), np.int32)
    on_cores(
        lambda first: gains_of(rules.kernel, brains_for(rules), np.array(tried), first, gains[first : first + 500]),
        range(0, deals, 500),
    )
    found = {
        f"{habit.label.replace('_', ' ')} {PART_NAMES[part] * (habit in OF_A_PART)}": own[:, 0]
        if habit == Habit.OPEN_LOWEST
        else own.mean(axis=1)
        for (habit, part), own in zip(tried, gains.swapaxes(0, 1), strict=True)
    }
    for name, own in sorted(found.items(), key=lambda each: -each[1].mean()):
        if own.any():
            print(f"{mean_and_interval(own)}  {name}")


@entry
def sure_hands(rules, brains, deals, found):
    """How many seats could keep ten cards that cannot lose a trick, and how many of those then bid a durchmars."""
    table, players = local(Table), local(Players)
    board = table.board
    for number in range(deals):
        start(rules, table, hands_of(rules, 1, number))
        seat_all(players, Kind.CLUB, 1, number)
        while board.phase < Phase.TRUMP:
            is_sure = board.phase == Phase.BID and can_keep_all_winners(cards_in_play(board, table.seats[board.turn]))
            play_on_quickly(rules, brains, table, players, 1)
            found[0] += is_sure
            found[1] += (
                is_sure and board.contract != NONE and has(rules.contracts[board.contract].parts, Part.DURCHMARS)
            )
