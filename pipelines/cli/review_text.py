"""Print the output of `ulti review`."""

from collections.abc import Sequence

from pipelines.cli.advice_text import in_suit
from pipelines.cli.output import PrintedNumber, say, say_table
from ulti_core.analysis.coach.judging import Decision
from ulti_core.analysis.coach.review import Review


def say_review(found: Review, names: Sequence[str], scores: Sequence[int]) -> None:
    mistakes = [each for each in found.decisions if each.is_mistake]
    say(f"Mistakes, judged on what each player knew: {len(mistakes)} in {len(found.decisions)} decisions.")
    if mistakes:
        header = "step", "who", "decision", "chose", "better", "points lost", "95% interval"
        say_table(header, (_mistake_row(each, names) for each in mistakes))
        say()
    for each in mistakes:
        say(f"Step {each.step}, why {_in_words(each.better.actions)}: {' '.join(each.why)}")
    say()
    luck = [PrintedNumber(each, "+.1f") for each in found.luck] if found.luck else ["not known"] * 3
    lost = [PrintedNumber(sum(each.loss for each in mistakes if each.seat == seat), ".1f") for seat in range(3)]
    in_all = [
        PrintedNumber(sum(each.unbiased_loss for each in found.decisions if each.seat == seat), "z.1f")
        for seat in range(3)
    ]
    rows = zip(names, (PrintedNumber(each, "+") for each in scores), luck, lost, in_all, strict=True)
    say_table(("who", "score", "luck of the cards", "lost by mistakes", "lost in all decisions"), rows)
    if found.opening_value is not None:
        say()
        _say_hindsight(found, names)


def _mistake_row(decision: Decision, names: Sequence[str]) -> tuple[object, ...]:
    better = decision.better
    plan = f", then raise to {in_suit(better.then, better.then_trump)}" if better.then and better.is_feint else ""
    return (
        decision.step,
        names[decision.seat],
        decision.decision,
        _in_words([decision.chosen]),
        _in_words(better.actions) + plan,
        PrintedNumber(decision.loss, ".1f"),
        f"{decision.loss_low:.1f} to {decision.loss_high:.1f}",
    )


def _in_words(actions: Sequence[str]) -> str:
    return ", ".join(each.replace("_", " ") for each in actions if each != "done") or "say no more"


def _say_hindsight(found: Review, names: Sequence[str]) -> None:
    say(f"In hindsight, with open cards and perfect play, it was worth {found.opening_value:+} to the declarer.")
    if not found.steps:
        return
    cells = [f"{names[step.seat]}: {step.card} {step.value:+}{' ?' if step.loss > 0 else ''}" for step in found.steps]
    tricks = ([*cells[start : start + 3], "", ""][:3] for start in range(0, len(cells), 3))
    say_table(("trick", "lead", "second", "third"), ((number, *trick) for number, trick in enumerate(tricks, 1)))
    say()
    if not found.mistakes:
        say("No card gave away a point with open cards.")
        return
    rows = (
        (
            each.step.trick,
            names[each.step.seat],
            each.step.card,
            each.step.loss,
            " ".join(each.step.better),
            f"yes: {each.likely_best} was {each.expected_loss:.1f} better on average" if each.foreseeable else "no",
        )
        for each in found.mistakes
    )
    say_table(("trick", "who", "card", "points lost", "better in hindsight", "could have known"), rows)
