"""From notes to themes and proven drafts. `pipeline.analyze` runs it all."""
