"""A small warehouse of each storage format."""

import zipfile
from decimal import Decimal
from pathlib import Path


def unpack(version, root):
    with zipfile.ZipFile(Path(__file__).with_name(f"format-{version}.zip")) as packed:
        packed.extractall(root)


def plain(value):
    """For JSON."""
    return float(value) if isinstance(value, Decimal) else str(value)
