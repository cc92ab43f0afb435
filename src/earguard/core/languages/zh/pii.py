"""What introduces personal data in Mandarin."""

SAFE_FORMS = {"number": "尾号{}", "email": "{}的邮箱"}
