"""Serve the dashboard behind the gate: `python -m dashboards.server PORT`."""

import sys
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings, origin_of
from pipelines.service.gate import LOOPBACK, Gate


def serve(port: int) -> None:
    origins = [origin_of(address) for address in load_settings(DataFolder.default()).proxy.dashboard]
    app = st.App(Path(__file__).with_name("app.py"), middleware=[Middleware(Gate, "proxy.dashboard", origins)])
    # Streamlit finds its other settings, the theme among them, in .streamlit/ beside this file.
    app.run(
        config={
            "server.address": LOOPBACK,
            "server.port": port,
            "browser.gatherUsageStats": False,
            # It must know every origin that the gate lets in: any other makes it ask the internet for our address.
            "server.corsAllowedOrigins": origins,
        }
    )


if __name__ == "__main__":
    serve(int(sys.argv[1]))
