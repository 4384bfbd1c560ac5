"""Judging pages without a store."""

import gridwright
from gridwright.base_table import view_of
from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.compare import judge, judge_table
from gridwright.contracts.infer import infer_contract


def tables_of(text):
    document = gridwright.read(text.encode())
    return [CandidateTable(view_of(table), table.number, document.findings) for table in document]


class Baseline:
    def __init__(self, text, index=0, **changes):
        tables = tables_of(text)
        self.contract = infer_contract(tables[index], tables)._replace(**changes)
        self.records = judge_table(self.contract, tables[index]).records

    def judge(self, text):
        return judge(self.contract, tables_of(text), self.records)

    def stops(self, text):
        """The types of the events that stop this page."""
        return {event.type for event in self.judge(text).events if event.stops}

    def take(self, text):
        """The same, and the page becomes the last accepted one."""
        verdict = self.judge(text)
        self.records = verdict.records
        return {event.type for event in verdict.events if event.stops}
