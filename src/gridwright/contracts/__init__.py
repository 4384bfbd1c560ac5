"""What a table is expected to be, and how a later reading of it has drifted."""

from gridwright.contracts.contract import Contract, ContractColumn, ContractError
from gridwright.contracts.drift.events import Event

__all__ = ["Contract", "ContractColumn", "ContractError", "Event"]
