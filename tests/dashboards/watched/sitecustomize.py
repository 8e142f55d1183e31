"""Loaded by every Python process of the tests' `ulti up`: a call to any other machine is written down, and refused.

It also makes the first fill a small one.
"""

import os
import sys

_LOCAL = (None, "", "localhost", "127.0.0.1", "::1")


def _refuse_calls_out(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event == "http.client.connect":
        host = arguments[1]
    else:
        return
    if host not in _LOCAL:
        with open(os.environ["CALLS_OUT"], "a") as calls:  # noqa: PTH123
            print(event, host, file=calls)
        raise PermissionError(f"{host} is not this machine")


sys.addaudithook(_refuse_calls_out)
if "first-fill" in sys.orig_argv:
    from pipelines.service import first_run

    first_run.SIZES = first_run.Sizes(0.05, 3, 500, 1, 2, 2, drills_a_theme=1, expert_deals=60)
    first_run.drills._DEALS_A_ROUND = first_run.drills._MOST_DEALS_A_DRILL = 3
