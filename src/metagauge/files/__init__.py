"""Reading users' tables, and writing CSV for spreadsheets."""
