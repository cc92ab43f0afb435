"""What `earguard init` writes: a first policy, and a platform's configuration."""
