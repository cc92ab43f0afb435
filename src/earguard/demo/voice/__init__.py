"""The clinic call in a browser: WebRTC, Whisper, earguard's Pipecat adapter and Piper."""
