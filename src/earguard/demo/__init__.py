"""A clinic's receptionist behind the guard. The clinic and its patient are fictional."""
