"""A small warehouse of each storage format."""

import zipfile
from pathlib import Path


def unpack(version, root):
    with zipfile.ZipFile(Path(__file__).with_name(f"format-{version}.zip")) as packed:
        packed.extractall(root)
