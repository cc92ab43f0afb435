"""What earguard's HTTP routes share: access checks, JSON bodies and errors."""
