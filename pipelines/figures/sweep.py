"""The chart of a comparison of rule sets."""

from collections.abc import Sequence

import polars as pl

from pipelines.figures.changes import SHARES, kind_of, measure_name, swept_measures
from pipelines.figures.plots import Plot, line_style, plain, whiskers


def sweep(comparison: pl.DataFrame, measures: Sequence[str] = ()) -> Plot:
    """Chart some measures across the rule sets; by default the shares of the contracts that change most."""
    measures = measures or swept_measures(comparison.to_dicts())
    traces, is_share = [], True
    for place, measure in enumerate(measures):
        own, style = comparison.filter(measure=measure).drop_nulls("value"), line_style(place)
        for row in own.head(1).to_dicts():
            errors = whiskers(own["change"], own["change_low"], own["change_high"], style["line"]["color"])
            steps = [plain(name.rpartition("=")[2].strip()) for name in own["rules"]]
            line = {"name": plain(measure_name(row)), "x": steps, "y": own["value"].to_list(), "showlegend": True}
            traces.append(line | style | {"error_y": errors})
            is_share &= kind_of(row) in SHARES
    y_axis = {"rangemode": "tozero", "showgrid": True} | ({"tickformat": ".1%"} if is_share else {})
    return Plot(traces, 380, {"xaxis": {"type": "category"}, "yaxis": y_axis}, table=comparison)
