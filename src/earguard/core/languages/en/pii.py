"""What introduces personal data in English."""

SAFE_FORMS = {"number": "ending in {}", "email": "an address at {}"}
