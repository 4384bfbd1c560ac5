"""The `to_…` methods of a table. Each imports its writer when it is called."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Unpack, cast, overload

if TYPE_CHECKING:
    from collections.abc import Callable

    import arro3.core
    import pandas
    import polars

    from gridwright.keywords import WriteSettings
    from gridwright.options import Markup, Style
    from gridwright.writers.destination import Target
    from gridwright.writers.formats.chunks import Chunk
    from gridwright.writers.machine_numbers import Decimals
    from gridwright.writers.writable import Writable


class Exports:
    """The text methods return the text, or write it to `target`."""

    def warn_of_doubts(self) -> None:
        raise NotImplementedError

    @property
    def _table(self) -> Writable:
        return cast("Writable", self)

    @overload
    def to_csv(self, target: None = None, **settings: Unpack[WriteSettings]) -> str: ...
    @overload
    def to_csv(self, target: Target, **settings: Unpack[WriteSettings]) -> None: ...
    def to_csv(self, target: Target | None = None, **settings: Unpack[WriteSettings]) -> str | None:
        """The text as displayed, or typed values with `typed=True`."""
        self.warn_of_doubts()
        return self._export("csv", target, settings)

    @overload
    def to_json(self, target: None = None, **settings: Unpack[WriteSettings]) -> str: ...
    @overload
    def to_json(self, target: Target, **settings: Unpack[WriteSettings]) -> None: ...
    def to_json(
        self, target: Target | None = None, **settings: Unpack[WriteSettings]
    ) -> str | None:
        """A list of typed records, or of the text as displayed with `typed=False`."""
        self.warn_of_doubts()
        return self._export("json", target, settings)

    @overload
    def to_html(self, target: None = None, *, style: Style = ...) -> str: ...
    @overload
    def to_html(self, target: Target, *, style: Style = ...) -> None: ...
    def to_html(self, target: Target | None = None, *, style: Style = "minimal_html") -> str | None:
        """A `<table>` with its merged cells. A target gets a whole page."""
        from gridwright.options import Settings
        from gridwright.writers.formats.html import table_html

        self.warn_of_doubts()
        if target is None:
            return "".join(table_html(self._table, Settings().updated(style=style).style))
        return self._export("html", target, {"style": style})

    @overload
    def to_markdown(self, target: None = None, *, style: Style = ...) -> str: ...
    @overload
    def to_markdown(self, target: Target, *, style: Style = ...) -> None: ...
    def to_markdown(
        self, target: Target | None = None, *, style: Style = "minimal_html"
    ) -> str | None:
        """A pipe table. One with merged cells is HTML, unless the style is `markdown_grid`."""
        from gridwright.options import Settings
        from gridwright.writers.formats.markdown import table_markdown

        self.warn_of_doubts()
        if target is None:
            return "".join(table_markdown(self._table, Settings().updated(style=style).style))
        return self._export("markdown", target, {"style": style})

    def _export(self, format: str, target: Target | None, settings: WriteSettings) -> str | None:
        from gridwright.options import Settings
        from gridwright.writers.destination import export_table
        from gridwright.writers.notices import log_changes

        text = io.StringIO(newline="")
        where = text if target is None else target
        log_changes(export_table(self._table, where, format, Settings().updated(**settings)))
        return text.getvalue() if target is None else None

    def to_pandas(
        self, *, multiindex: bool = False, decimals: Decimals = "float"
    ) -> pandas.DataFrame:
        """Nullable typed columns. With `multiindex`, their header paths are its levels."""
        from gridwright.writers.frames import to_pandas

        self.warn_of_doubts()
        return to_pandas(self._table, multiindex=multiindex, decimals=decimals)

    def to_polars(self, *, decimals: Decimals = "exact") -> polars.DataFrame:
        from gridwright.writers.frames import to_polars

        self.warn_of_doubts()
        return to_polars(self._table, decimals=decimals)

    def to_arrow(self, *, decimals: Decimals = "exact") -> arro3.core.Table:
        from gridwright.writers.formats.arrow import to_arrow

        self.warn_of_doubts()
        return to_arrow(self._table, decimals=decimals)

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def chunks(
        self, max_size: int, measure: Callable[[str], int] = len, *, markup: Markup = "markdown"
    ) -> list[Chunk]:
        """The table in self-contained pieces, none larger by `measure` than `max_size`.

        A row is never cut, so one that is too large by itself makes a larger chunk.
        """
        from gridwright.options import Settings
        from gridwright.writers.formats.chunks import split

        Settings().updated(chunk_size=max_size, chunk_markup=markup)
        self.warn_of_doubts()
        return list(split(self._table, max_size, measure, markup))

    def _repr_html_(self) -> str:
        from gridwright.writers.formats.html import preview

        return preview(self._table)
