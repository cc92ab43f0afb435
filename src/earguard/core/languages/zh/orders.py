"""Words of orders planted in data."""
