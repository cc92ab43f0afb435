"""A firewall for real-time voice agents, in English and Mandarin."""
