"""Serve the dashboard and the score pads behind the gate: `python -m dashboards.server [--share HOST] PORT`."""

import os
import sys
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from dashboards.components.visitor import SHARED
from dashboards.pad.routes import ROUTES
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings, origin_of
from pipelines.service.admission import Admission
from pipelines.service.gate import LOOPBACK, Gate


def serve(port: int, shared_on: str | None) -> None:
    folder, is_shared = DataFolder.default(), shared_on is not None
    origins = [origin_of(address) for address in load_settings(folder).proxy.dashboard]
    middleware = [Middleware(Gate, "proxy.dashboard", origins, is_shared)]
    os.environ[SHARED] = "1" if is_shared else ""
    if is_shared:
        middleware.append(Middleware(Admission, folder, origins))
    app = st.App(Path(__file__).with_name("app.py"), routes=ROUTES, middleware=middleware)
    # Streamlit finds its other settings, the theme among them, in .streamlit/ beside this file.
    app.run(
        config={
            "server.address": shared_on or LOOPBACK,
            "server.port": port,
            # Without these two, Streamlit asks the internet for our address: to print it, and to check new origins.
            "browser.serverAddress": LOOPBACK,
            "server.corsAllowedOrigins": origins,
            "browser.gatherUsageStats": False,
        }
    )


if __name__ == "__main__":
    serve(int(sys.argv[-1]), sys.argv[2] if sys.argv[1] == "--share" else None)
