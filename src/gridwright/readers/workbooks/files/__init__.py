"""One module for each kind of workbook file, which reads it into `Sheet`s."""
