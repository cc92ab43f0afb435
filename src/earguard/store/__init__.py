"""Where live sessions are kept: in memory, or in Redis."""
