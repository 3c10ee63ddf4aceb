"""What an eval does on the stored traces, computed by code."""
