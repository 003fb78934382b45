"""The use case that reports on servers of the Systems Modeling API."""

from collections.abc import Sequence
from pathlib import Path

from svt.api.shapes import Data
from svt.reports import api_points
from svt.reports.plain import column_as_data
from svt.results.scope import Scope


def points_as_data(scope: Scope, schemas: Sequence[Path]) -> Data:
    shapes = shape_faults(scope, schemas) if schemas else None
    return {"trial": scope.trial, "points": api_points.as_data(scope), "shapes": shapes}


def shape_faults(scope: Scope, files: Sequence[Path]) -> list[Data]:
    """For each server, how its stored replies differ from the schemas in these files."""
    from svt.reports.api_shapes import ApiSchemas, shape_results

    schemas, rows = ApiSchemas(files), []
    for label in api_points.servers(scope):
        results = shape_results(scope, label, schemas)
        faults = [fault._asdict() for fault in results.faults]
        rows.append(
            {**column_as_data(label), "server": str(label), **results._asdict(), "faults": faults}
        )
    return rows
