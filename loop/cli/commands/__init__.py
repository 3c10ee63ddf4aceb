"""One module a command. Each has an `app`, and is found by being here."""
