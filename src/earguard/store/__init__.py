"""Where live sessions and audit records are kept."""
