"""Launch Dagster's webserver, behind the gate, or its daemon. `servers.py` starts each in a process of its own.

This is needed since Dagster has no public way to add middleware, or settings that are not in the user's dagster.yaml.
"""

import os
import sys
from pathlib import Path
from typing import Any

import uvicorn
import yaml
from dagster import DagsterInstance, DagsterInvalidConfigError, serialize_value
from dagster._core.instance import InstanceRef
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import WorkspaceFileTarget
from dagster_webserver.app import create_app_from_workspace_process_context
from dagster_webserver.version import __version__

from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings, origin_of
from pipelines.service.gate import LOOPBACK, Gate

# Run one backfilled night at a time. They share a lock, so more would only wait, in run slots that imports need.
_ONE_AT_A_TIME = {"key": "dagster/backfill", "limit": 1}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    "retention": {"sensor": {"purge_after_days": 7}},
}


def instance_of(folder: DataFolder) -> InstanceRef:
    """Configure Dagster from the user's dagster.yaml, with our defaults for what it omits. The file is not changed."""
    path = folder.dagster_home / "dagster.yaml"
    try:
        theirs = yaml.safe_load(path.read_bytes()) or {}
        InstanceRef.from_dir(str(path.parent))  # validates the file
    except (yaml.YAMLError, DagsterInvalidConfigError) as error:
        sys.exit(f"{path}: {error}")
    settings = theirs | {key: value | (theirs.get(key) or {}) for key, value in _DEFAULTS.items()}
    if "run_coordinator" not in settings:  # or a run would wait up to five seconds for its start
        settings["run_queue"] = {"dequeue_interval_seconds": 1} | (settings.get("run_queue") or {})
    queue = _queue_in(settings)
    limits = queue["tag_concurrency_limits"] = queue.get("tag_concurrency_limits") or []
    if not any(limit["key"] == _ONE_AT_A_TIME["key"] for limit in limits):
        limits.append(_ONE_AT_A_TIME)
    return InstanceRef.from_dir(str(path.parent), overrides=settings)


def _queue_in(settings: dict[str, Any]) -> dict[str, Any]:
    """Find or add the table for the run queue's limits. Dagster has three places for them, and refuses a mix."""

    def table(parent: dict[str, Any], key: str) -> dict[str, Any]:
        child = parent[key] = parent.get(key) or {}
        return child

    if not {"runs", "pools"} & set(settings.get("concurrency") or ()):
        if "run_queue" in settings:
            return table(settings, "run_queue")
        if table(dict(settings), "run_coordinator").get("class") == "QueuedRunCoordinator":
            return table(settings["run_coordinator"], "config")
    return table(table(settings, "concurrency"), "runs")


def serve(folder: DataFolder, workspace: Path, port: int) -> None:
    origins = [origin_of(address) for address in load_settings(folder).proxy.dagster]
    target = WorkspaceFileTarget(paths=[str(workspace)])
    with (
        DagsterInstance.from_ref(instance_of(folder)) as instance,
        WorkspaceProcessContext(instance, target, __version__) as context,
    ):
        app = Gate(create_app_from_workspace_process_context(context), "proxy.dagster", origins)
        uvicorn.run(app, host=LOOPBACK, port=port, log_level="warning")


def become_daemon(folder: DataFolder, workspace: Path) -> None:
    options = ["--workspace", str(workspace), "--instance-ref", serialize_value(instance_of(folder))]
    os.execv(sys.executable, [sys.executable, "-m", "dagster._daemon", "run", "--log-level", "warning", *options])


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["webserver", workspace, port]:
            serve(DataFolder.default(), Path(workspace), int(port))
        case ["daemon", workspace]:
            become_daemon(DataFolder.default(), Path(workspace))
