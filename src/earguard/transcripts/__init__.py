"""Masking transcript files as a stream, with their structure kept."""

from earguard.transcripts.formats import EncodingError, mask_stream

__all__ = ["EncodingError", "mask_stream"]
