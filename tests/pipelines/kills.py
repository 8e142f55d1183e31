"""What a kill would leave of a data folder, at each moment at which the disk changes."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from pipelines.ledger.file import Ledger


@contextmanager
def images_of(folder, home, wanted=lambda _moment: True):
    """Gives a list that fills with copies of the folder. Unlike an exception, a copy lets no clean-up run."""
    images, moments, is_copying = [], 0, False

    def watched(function):
        def call(*arguments, **options):
            nonlocal moments, is_copying
            if not is_copying:
                moments, is_copying = moments + 1, True
                if wanted(moments):
                    skip = shutil.ignore_patterns("ulti.duckdb*", "empty*", "views.stamp")
                    images.append(shutil.copytree(folder.root, home / f"killed {moments}", ignore=skip))
                is_copying = False
            return function(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in (Path, "rename"), (Path, "replace"), (os, "rmdir"), (Ledger, "save"):
            patch.setattr(owner, name, watched(getattr(owner, name)))
        yield images
