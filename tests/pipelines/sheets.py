"""Score sheets for the tests of imports, and their sums made without the product."""

from collections import Counter
from random import Random

DAY, NAMES = "2026-03-13", ("Anna", "Béla", "Cili")


def payments(count, seed=1, amounts=(1, 2, 3, 4, 5, 6, 8, 10)):
    """Rows in which a declarer wins or loses. They repeat, as real ones do."""
    random = Random(seed)
    picks = [(random.randrange(3), random.choice(amounts) * random.choice((1, 1, -1))) for _ in range(count)]
    return [tuple(2 * amount if seat == declarer else -amount for seat in range(3)) for declarer, amount in picks]


def sheet(*evenings, names=NAMES):
    """Each evening is a date and rows; a row is payments, or the text of its cells."""
    lines = [",".join(["date", *names])]
    for day, rows in evenings:
        lines += [f"{day or ''},{row if isinstance(row, str) else ','.join(map(str, row))}" for row in rows]
    return "\n".join(lines) + "\n"


def written(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def totals(*lists, names=NAMES):
    sums = Counter()
    for row in (row for rows in lists for row in rows):
        sums.update(dict(zip(names, row, strict=True)))
    return dict(sums)
