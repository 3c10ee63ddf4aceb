"""Users' files in and out: records from JSON and tables, and writes that are never half done."""
