"""The demo's local speech models: Whisper to listen, and Piper to speak."""
