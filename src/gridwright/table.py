"""`Table` and `Document`, which users hold. A writer is imported when it is called."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Unpack, overload

from gridwright.base_table import BaseTable
from gridwright.core.extras import needs_extra
from gridwright.core.fields import Field
from gridwright.core.findings import Finding, counted, doubts
from gridwright.core.items import Paragraph
from gridwright.interpret.view import View
from gridwright.keywords import WriteSettings
from gridwright.options import Markup, Settings, Style

if TYPE_CHECKING:
    import arro3.core
    import pandas
    import polars

    from gridwright.field_list import FieldList
    from gridwright.writers.destination import Target
    from gridwright.writers.formats.chunks import Chunk
    from gridwright.writers.values import Decimals


class Table(BaseTable):
    """One table. Everything beyond its grid is computed on first use.

    The methods that make text return it, or write it to `target`.
    """

    @overload
    def to_csv(self, target: None = None, **settings: Unpack[WriteSettings]) -> str: ...
    @overload
    def to_csv(self, target: Target, **settings: Unpack[WriteSettings]) -> None: ...
    def to_csv(self, target: Target | None = None, **settings: Unpack[WriteSettings]) -> str | None:
        """The text as displayed, or typed values with `typed=True`."""
        self._warn_of_doubts()
        return self._export("csv", target, settings)

    @overload
    def to_json(self, target: None = None, **settings: Unpack[WriteSettings]) -> str: ...
    @overload
    def to_json(self, target: Target, **settings: Unpack[WriteSettings]) -> None: ...
    def to_json(
        self, target: Target | None = None, **settings: Unpack[WriteSettings]
    ) -> str | None:
        """A list of typed records, or of the text as displayed with `typed=False`."""
        self._warn_of_doubts()
        return self._export("json", target, settings)

    @overload
    def to_html(self, target: None = None, *, style: Style = ...) -> str: ...
    @overload
    def to_html(self, target: Target, *, style: Style = ...) -> None: ...
    def to_html(self, target: Target | None = None, *, style: Style = "minimal_html") -> str | None:
        """A `<table>` with its merged cells. A target gets a whole page."""
        from gridwright.writers.formats.html import table_html

        self._warn_of_doubts()
        if target is None:
            return "".join(table_html(self, Settings().updated(style=style).style))
        return self._export("html", target, {"style": style})

    @overload
    def to_markdown(self, target: None = None, *, style: Style = ...) -> str: ...
    @overload
    def to_markdown(self, target: Target, *, style: Style = ...) -> None: ...
    def to_markdown(
        self, target: Target | None = None, *, style: Style = "minimal_html"
    ) -> str | None:
        """A pipe table. One with merged cells is HTML, unless the style is `markdown_grid`."""
        from gridwright.writers.formats.markdown import table_markdown

        self._warn_of_doubts()
        if target is None:
            return "".join(table_markdown(self, Settings().updated(style=style).style))
        return self._export("markdown", target, {"style": style})

    def _export(self, format: str, target: Target | None, settings: WriteSettings) -> str | None:
        from gridwright.writers.destination import export_table
        from gridwright.writers.warn import log_changes

        text = io.StringIO(newline="")
        where = text if target is None else target
        log_changes(export_table(self, where, format, Settings().updated(**settings)))
        return text.getvalue() if target is None else None

    def to_pandas(
        self, *, multiindex: bool = False, decimals: Decimals = "float"
    ) -> pandas.DataFrame:
        """Nullable typed columns. With `multiindex`, their header paths are its levels."""
        with needs_extra("pandas", "to_pandas"):
            import pandas  # noqa: F401
        from gridwright.writers.frames import to_pandas

        self._warn_of_doubts()
        return to_pandas(self, multiindex=multiindex, decimals=decimals)

    def to_polars(self, *, decimals: Decimals = "exact") -> polars.DataFrame:
        with needs_extra("polars", "to_polars"):
            import arro3.core  # noqa: F401
            import polars
        from gridwright.writers.formats.arrow import arrow_table

        self._warn_of_doubts()
        return polars.DataFrame(arrow_table(self._typed.with_companions(), decimals))

    def to_arrow(self, *, decimals: Decimals = "exact") -> arro3.core.Table:
        from gridwright.writers.formats.arrow import to_arrow

        self._warn_of_doubts()
        return to_arrow(self, decimals=decimals)

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def chunks(
        self, max_size: int, measure: Callable[[str], int] = len, *, markup: Markup = "markdown"
    ) -> list[Chunk]:
        """The table in self-contained pieces, none larger by `measure` than `max_size`.

        A row that is too long is cut between columns, so only a cell can make a larger chunk.
        """
        from gridwright.writers.formats.chunks import ChunkSize, split

        Settings().updated(chunk_size=max_size, chunk_markup=markup)
        self._warn_of_doubts()
        return list(split(self, ChunkSize(max_size, measure), markup))

    def _repr_html_(self) -> str:
        from gridwright.writers.formats.html import preview

        return preview(self)


Result = Table | Paragraph | Field | Finding


class Document(Sequence[Table]):
    """A document's tables, and the findings that belong to no single one of them."""

    def __init__(
        self, items: Iterable[Result], with_fields: Callable[[], Iterable[Result]] = tuple
    ) -> None:
        """`with_fields` reads the document again, for the fields that are not among `items`."""
        everything = list(items)
        self.findings = [item for item in everything if isinstance(item, Finding)]
        self.items = [item for item in everything if isinstance(item, Table | Paragraph)]
        self._tables = [item for item in everything if isinstance(item, Table)]
        self._with_fields = with_fields
        self._fields: FieldList | None = None
        if any(isinstance(item, Field) for item in everything):
            self._take_fields(everything)

    @property
    def fields(self) -> FieldList:
        """The labelled values around the tables, which are checked against them."""
        return self._take_fields(self._with_fields()) if self._fields is None else self._fields

    def _take_fields(self, items: Iterable[Result]) -> FieldList:
        from gridwright.field_list import FieldList, check_tables

        fields = FieldList(item for item in items if isinstance(item, Field))
        check_tables(fields, self._tables)
        self._with_fields, self._fields = tuple, fields
        return fields

    def __len__(self) -> int:
        return len(self._tables)

    def __iter__(self) -> Iterator[Table]:
        return iter(self._tables)

    @overload
    def __getitem__(self, index: int) -> Table: ...
    @overload
    def __getitem__(self, index: slice) -> list[Table]: ...
    def __getitem__(self, index: int | slice) -> Table | list[Table]:
        try:
            return self._tables[index]
        except IndexError:
            raise IndexError(f"the document has {counted(len(self), 'table')}") from None

    def __repr__(self) -> str:
        return f"Document({self._tables!r})"

    @property
    def needs_review(self) -> bool:
        return bool(doubts(self.findings)) or any(table.needs_review for table in self)


def table_of_view(view: View, number: int = 1, source: str = "") -> Table:
    """A table whose interpretation is already settled."""
    table = Table(view.found, view.options, number, source)
    table._view = view
    return table
