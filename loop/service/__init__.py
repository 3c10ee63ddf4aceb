"""The doors that other programs use: OTLP and a REST API over HTTP."""
