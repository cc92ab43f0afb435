"""The operator's console: a static page, and the routes that it reads."""
