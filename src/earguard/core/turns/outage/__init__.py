"""A turn that fails outside the model, as when the session store is down."""
