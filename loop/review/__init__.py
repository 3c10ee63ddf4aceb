"""What people do with drafts, themes and notes. The command line and the app both call these."""
