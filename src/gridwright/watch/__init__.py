"""Watch tables that change: snapshots, drift and quarantine."""

from gridwright.watch.changes import Change, Diff
from gridwright.watch.explain import Explanation
from gridwright.watch.model import Snapshot, Watch, WatchError
from gridwright.watch.review import Review
from gridwright.watch.watches import Watches

__all__ = ["Change", "Diff", "Explanation", "Review", "Snapshot", "Watch", "WatchError", "Watches"]
