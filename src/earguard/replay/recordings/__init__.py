"""Reading recorded calls from the files that platforms export."""
