"""One bot against two of another. Each deal is played three times, with the lone bot in each seat."""

import hashlib
import importlib
import inspect
import runpy
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ulti_core.analysis.selfplay import play_seated
from ulti_core.bots.seating import BOTS, Bot, Seating, find_bot
from ulti_core.bots.table import Kind
from ulti_core.errors import UltiError, quoted
from ulti_core.game.actions import Action, to_number
from ulti_core.game.game import Game
from ulti_core.game.view import View
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet


class BotFault(UltiError):
    """A user's bot broke a rule, or raised an exception."""


@dataclass(frozen=True)
class OwnBot:
    """A user's function from a view to an action. Its version is a hash of its source file."""

    label: str
    decide: Callable[[View], Action | str]
    kind = Kind.OUTSIDER
    shard = 50


def load_bot(name: str) -> Bot | OwnBot:
    """Load a bot by its built-in name, or as `module:function` or `file.py:function`."""
    source, _, function = name.rpartition(":")
    if not source and name.lower() not in BOTS and Path(name.removesuffix(".py") + ".py").is_file():
        raise BotFault(f"Say which function of that file is the bot, as in {quoted(name + ':decide')}.")
    if not source:
        return find_bot(name)
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        if source.endswith(".py"):
            names, path = runpy.run_path(source), Path(source)
        else:
            module = importlib.import_module(source)
            names, path = vars(module), Path(inspect.getfile(module))
        version = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
    except Exception as error:
        raise BotFault(f"The bot {quoted(name)} cannot be loaded: {type(error).__name__}: {error}") from error
    if not callable(names.get(function)):
        raise BotFault(f"{source} has no function {quoted(function)}.")
    return OwnBot(f"{path.stem if source.endswith('.py') else source}:{function} {version}", names[function])


def duel(rules: RuleSet, bot: Bot | OwnBot, opponents: Bot | OwnBot, seed: int, start: int, stop: int) -> Array:
    """The lone bot's score for each of these deals, in each of the three seats."""
    numbers, scores = np.arange(start, stop), []
    for lone in range(3):
        seats = [bot if seat == lone else opponents for seat in range(3)]
        if isinstance(bot, OwnBot) or isinstance(opponents, OwnBot):
            scores.append([_play_with_outsiders(rules, seats, seed, number)[lone] for number in range(start, stop)])
        else:
            kinds = np.tile(np.array([each.kind for each in seats], np.int8), (len(numbers), 1))
            scores.append(play_seated(rules, seed, numbers, kinds).results["scores"][:, lone].tolist())
    return np.array(scores).T


def _play_with_outsiders(rules: RuleSet, seats: list[Bot | OwnBot], seed: int, number: int) -> tuple[int, ...]:
    game = Game(rules, seed=seed, number=number)
    seating = Seating(rules, [each.kind for each in seats], seed, number)
    seating.play(game.table)
    while not game.is_over:
        bot = seats[game.turn]
        assert isinstance(bot, OwnBot)
        _let_act(bot, game, number)
        seating.play(game.table)
    return game.points()


def ask(bot: OwnBot, game: Game, number: int) -> int:
    """Have a user's bot make its move in the game, and return the action's number."""
    return to_number(game.rules, _let_act(bot, game, number))


def _let_act(bot: OwnBot, game: Game, number: int) -> Action | str:
    try:
        action = bot.decide(game.view())
    except (Exception, SystemExit) as error:
        frame = inspect.trace()[-1]
        raised = f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"
        raise _forfeit(bot, game.view(), number, f"it raised {raised}") from error
    try:
        game.apply(action)
    except UltiError as error:
        raise _forfeit(bot, game.view(), number, str(error)) from None
    return action


def _forfeit(bot: OwnBot, view: View, number: int, cause: str) -> BotFault:
    where = f"in deal {number}, in seat {view.seat} with {' '.join(view.hand)}"
    return BotFault(f"The bot {bot.label} forfeits {where}: {cause}")
