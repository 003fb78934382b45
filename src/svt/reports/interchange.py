from svt.reports.scope import Scope
from svt.reports.tables import Table


def tables(scope: Scope) -> list[Table]:
    return []
