"""What several pages, or one large page, are built from."""
