"""Content as people keep it: TOML, workbooks and CSV files."""
