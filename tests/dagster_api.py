"""Dagster's webserver, driven as its own pages drive it."""

import json
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit


def ask(address, path="/", headers=None, body=None):
    """Whatever the headers claim, the request goes to our own server."""
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
        connection.request("POST" if body else "GET", path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()


def graphql(address, query, **variables):
    body = json.dumps({"query": query, "variables": variables})
    answer = json.loads(ask(address, "/graphql", {"Content-Type": "application/json"}, body)[1])
    assert "errors" not in answer
    (result,) = answer["data"].values()
    return result


def launch(address, job, tags, config=None):
    parameters = {
        "selector": {"repositoryLocationName": "pipelines.definitions", "repositoryName": "__repository__", "jobName": job},
        "runConfigData": config or {},
        "executionMetadata": {"tags": [{"key": f"dagster/{key}", "value": value} for key, value in tags.items()]},
    }  # fmt: skip
    query = "mutation($p: ExecutionParams!) {launchRun(executionParams: $p) {... on LaunchRunSuccess {run {id}}}}"
    return graphql(address, query, p=parameters)["run"]["id"]


def state_of(address, run):
    query = "query($id: ID!) {runOrError(runId: $id) {... on Run {status stepStats {stepKey status}}}}"
    state = graphql(address, query, id=run)
    return state["status"], {step["stepKey"]: step["status"] for step in state["stepStats"]}


def wait_for(address, run, condition):
    deadline = time.monotonic() + 120
    while not condition(*(state := state_of(address, run))):
        assert time.monotonic() < deadline and state[0] not in ("FAILURE", "SUCCESS"), state
        time.sleep(0.1)
    return state


def terminate(address, run):
    graphql(address, "mutation($id: String!) {terminateRun(runId: $id) {__typename}}", id=run)
    wait_for(address, run, lambda status, _: status == "CANCELED")
