"""The kinds of table. Each takes a random source and the most rows that it should have."""

from generator.kinds import money, research, schedules

KINDS = {
    "financial": money.financial_statement,
    "invoice": money.invoice,
    "bank": money.bank_statement,
    "prices": money.price_list,
    "lab": research.lab_report,
    "results": research.results,
    "regression": research.regression,
    "statistics": research.statistics,
    "timetable": schedules.timetable,
    "week": schedules.week_plan,
    "comparison": schedules.comparison,
    "properties": schedules.properties,
}
WEIGHTS = [5, 2, 2, 2, 2, 7, 1, 5, 1, 1, 4, 2]  # how often each is drawn, in the same order
