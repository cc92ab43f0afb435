"""`POST /v1/chat/completions`, guarded or only observed."""
