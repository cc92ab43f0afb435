"""Masking transcript files as a stream, with their structure kept."""

from earguard.transcripts.formats import format_named_by, mask_stream
from earguard.transcripts.passage import FormatError

__all__ = ["FormatError", "format_named_by", "mask_stream"]
