"""The kinds of table. Each takes a random source and about how many rows it should have."""

from generator.kinds import invoices, listings, money, research, schedules

KINDS = {
    "financial": money.financial_statement,
    "bank": money.bank_statement,
    "prices": money.price_list,
    "menu": money.menu,
    "amounts": money.amounts,
    "invoice": invoices.invoice,
    "taxes": invoices.tax_summary,
    "strip": invoices.strip,
    "register": listings.register,
    "short": listings.short_list,
    "race": listings.race,
    "standings": listings.standings,
    "contest": listings.contest,
    "canvass": listings.canvass,
    "lab": research.lab_report,
    "results": research.results,
    "regression": research.regression,
    "statistics": research.statistics,
    "matrix": research.matrix,
    "datasheet": research.datasheet,
    "timetable": schedules.timetable,
    "departures": schedules.departures,
    "week": schedules.week_plan,
    "comparison": schedules.comparison,
    "properties": schedules.properties,
    "facts": schedules.facts,
    "checklist": schedules.checklist,
}
